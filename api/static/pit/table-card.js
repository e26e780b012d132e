// One table's card on the pit's page.
import { html } from "../common/dom.js";
import { seatTitle } from "../common/game/seat-cards.js";
import { resultsText } from "../common/evidence/stored-rounds.js";
import { TROUBLES } from "../common/event-stream.js";
import { language, listed, said, t } from "../words/translate.js";

const CATCHING_UP = 50; // fewer events are just those on their way
const LINKS = { new: t("never heard"), silent: t("silent"), revoked: t("revoked") };
const PLAY = {
  not_set_up: t("not set up"), waiting: t("between rounds"), showing: t("in play"), paused: t("paused"), checking: t("checking the set"),
};
const CAMERAS = {
  playing: t("Camera well"), starting: t("Camera starting"), none: t("No camera"), ended: t("A recording, which has ended"),
};

export const clock = (time) => new Date(time).toLocaleString(language, Date.now() - Date.parse(time) < 36e6 ? { timeStyle: "medium" } : {});
const known = (words, key) => (Object.hasOwn(words, key) ? words[key] : null);

function faults({ link, heard, status, refused }) {
  if (link === "silent") return [t("Not heard since {0}", clock(heard))];
  if (link !== "live") return [];
  const camera = known(TROUBLES, status.camera);
  return [
    refused && t("Its events are refused: see the alerts."),
    camera && (status.camera_problem ? t("{0}: {1}", camera, said(status.camera_problem)) : camera),
    status.store_problem && t("Evidence is not being kept: {0}. Judging goes on.", said(status.store_problem)),
  ].filter(Boolean);
}

function doubts({ link, status, disputes, behind }) {
  return [
    ...(link === "live" ? status.holds.map(said) : []),
    link === "live" && status.unsure.length && t("Unsure: {0}.", listed(status.unsure)),
    disputes && t("Open disputes: {0}", disputes),
    link === "live" && behind >= CATCHING_UP && t("Catching up: {0} events to come", behind),
  ].filter(Boolean);
}

// `linked(text, round)` leads to a round, or to the table's history.
export function tableCard(table, linked) {
  const { link, status, latest, name } = table;
  const [faulty, doubtful, isLive] = [faults(table), doubts(table), link === "live"];
  const kind = faulty.length ? "trouble" : doubtful.length ? "doubt" : isLive && status.camera === "playing" ? "" : "idle";
  // A seat that is still to be shown has no outcome yet, and is not thereby unsure.
  const seats = latest?.seats.map((seat) => (seat.outcome === "unsure" && isLive && status.play === "showing" && !status.unsure.includes(seat.seat) ? { ...seat, outcome: "pending" } : seat));
  return html("div", `card ${kind}`, ...[
    html("h3", "", linked(name), html("span", "hint", known(LINKS, link) ?? known(PLAY, status.play) ?? status.play)),
    ...faulty.map((text) => html("p", "fault", `\u26a0 ${text}`)),
    ...doubtful.map((text) => html("p", "reason", text)),
    latest && html("p", "", linked(t("Round {0}", latest.round), latest.round), " ", t("(banker {0}): {1}", seatTitle(latest.banker), resultsText(seats))),
    isLive && html("p", "hint", listed([known(CAMERAS, status.camera), status.dealer && t("{0}: {1}", t("Dealer"), status.dealer)].filter(Boolean))),
  ].filter(Boolean));
}
