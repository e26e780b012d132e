// Results, spoken by the browser. Only a voice on the device is used, since others send the words away.
import { seatOn } from "../common/game/ledger-entry.js";
import { language, person, t } from "../words/translate.js";

const TONGUES = { en: ["en"], "zh-Hant": ["zh-HK", "yue", "zh-TW", "zh", "cmn"], "zh-Hans": ["zh-CN", "cmn", "zh"] }[language];
let spoken = null;

function voice() {
  const voices = window.speechSynthesis?.getVoices().filter(({ localService }) => localService) ?? [];
  const own = TONGUES.some((tongue) => navigator.language.startsWith(tongue)) ? [navigator.language] : [];
  return [...own, ...TONGUES]
    .map((tongue) => voices.find(({ lang }) => lang.replace("_", "-").startsWith(tongue)))
    .find(Boolean);
}

function say(text) {
  const chosen = speech.isOn && voice();
  if (chosen) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice: chosen, lang: chosen.lang }));
}

export const speech = {
  isOn: localStorage.getItem("speech") === "on",
  problem: () => (voice() ? "" : t("This device has no voice of its own for this language.")),
  turn(on) {
    speech.isOn = on;
    localStorage.setItem("speech", on ? "on" : "off");
    say(t("Results will be spoken."));
  },
};

// Each result once, and again if it changes. What was there when the page opened is not news.
export function speakResults({ round, evening }) {
  const lines = (evening?.latest ? round.seats : []).map(({ seat, outcome }) => {
    const booked = seatOn(evening.latest, seat);
    const name = person(booked.player ?? seat);
    return [round.round, {
      win: t("{0} wins", name),
      push: t("{0} pushes", name),
      lose: t("{0} loses", name),
      void: t("{0} is void", name),
      unsure: t("Unsure: check {0}", name),
    }[booked.outcome ?? outcome]];
  }).filter(([, line]) => line);
  if (spoken) lines.filter((line) => !spoken.has(String(line))).forEach(([, line]) => say(line));
  spoken = new Set(lines.map(String));
}

voice(); // browsers load their voices only when first asked
