// What is seldom needed.
import { close, field, part, put, tap, tapButton, typedAnswer } from "../common/dialog.js";
import { button, html } from "../common/dom.js";
import { askMissedRound } from "./missed-round.js";
import { trustLine } from "../common/game/money.js";
import { speech } from "./speech.js";
import { t } from "../words/translate.js";

const SAMPLES = [0, 5, 10, 25, 100];

function confirming(label, warning, route, body) {
  return button(label, () => put(label, html("p", "", warning), tapButton(t("Yes, do it"), route, body)));
}

export function openMenu(state, choosePhoto) {
  const photo = button(t("Read a photo"), () => choosePhoto(close()));
  if (!state?.evening) return put(t("More"), photo);
  const { coming, latest, paused, trust, for_money: forMoney, sampled_percent: sampled } = state.evening;
  const voidable = [latest, state.cleared && coming].filter((page) => page && !page.void);
  const tick = (label, checked, set) =>
    html("p", "tick", field(label, { type: "checkbox", checked, onchange: ({ target }) => set(target.checked) })[0]);
  return put(t("More"),
    part(t("Play"),
      tapButton(paused ? t("Resume") : t("Pause"), "pause", { paused: !paused }),
      tapButton(t("Check the set"), "set-check", { asked: true }),
      button(t("Enter a missed round"), () => askMissedRound(state)),
      ...voidable.map(({ round }) =>
        confirming(t("Void round {0}", round), t("Every stake is returned."), "void-round", { round })),
      photo),
    part(t("From round {0}", coming.round),
      typedAnswer(t("Dealer"), t("Hand over"), (name) => tap("dealer", { name }), { value: coming.dealer }),
      forMoney && typedAnswer(t("Limit on a stake"), t("Set"), (limit) => tap("limit", { limit: limit.trim() || null }),
        { value: coming.limit ?? "", required: false, inputMode: "decimal", size: 6 }),
      tick(t("Verdicts only, with no stakes"), !forMoney, (only) => tap("play-for", { stakes: only ? "verdicts" : "money" }))),
    part(t("Rounds to confirm by eye"),
      ...SAMPLES.map((percent) =>
        Object.assign(tapButton(`${percent}%`, "sampling", { percent }), { ariaPressed: String(percent === sampled) })),
      html("p", "", trustLine(trust))),
    part(t("This screen"), tick(t("Speak the results"), speech.isOn, speech.turn), html("p", "hint", speech.problem())),
    part(t("The evening"),
      Object.assign(html("a", "", t("Open the sheet")), { href: "sheet" }),
      confirming(t("End the evening"), t("The accounts, stakes and names are cleared. Print the sheet first."), "end-evening", {})));
}
