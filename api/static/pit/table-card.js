// One table's card on the pit's page.
import { html } from "../common/dom.js";
import { troubleText } from "../common/event-stream.js";
import { resultsText } from "../common/evidence/stored-rounds.js";
import { seatTitle } from "../common/game/round-text.js";
import { compact, required } from "../common/values.js";
import { joinList, language, t, translateMessage } from "../words/translate.js";

/** @import { RoundSummary, SeatResult } from "../common/types/evidence.js" */
/** @import { PitTable, TableStatus } from "../common/types/pit.js" */
/** @typedef {(text: string, round?: string) => HTMLElement} MakeLink */

// Fewer events than this are just those on their way.
const MIN_EVENTS_BEHIND = 50;
// An older time is shown with its date.
const RECENT_MS = 10 * 60 * 60 * 1000;

const LINK_NAMES = { new: t("never heard"), silent: t("silent"), revoked: t("revoked") };
const PLAY_NAMES = new Map([
  ["not_set_up", t("not set up")],
  ["waiting", t("between rounds")],
  ["showing", t("in play")],
  ["paused", t("paused")],
  ["checking", t("checking the set")],
]);
const CAMERA_NAMES = new Map([
  ["playing", t("Camera well")],
  ["starting", t("Camera starting")],
  ["none", t("No camera")],
  ["ended", t("A recording, which has ended")],
]);

/**
 * Writes a time of day, with its date unless it is recent.
 * @param {string} time In ISO 8601.
 */
export function timeText(time) {
  const isRecent = Date.now() - Date.parse(time) < RECENT_MS;
  return new Date(time).toLocaleString(language, isRecent ? { timeStyle: "medium" } : {});
}

/** @param {PitTable} table */
function faultTexts({ link, heard, status, refused }) {
  if (link === "silent") return [t("Not heard since {0}", timeText(required(heard)))];
  if (link !== "live") return [];
  const storeProblem = status.store_problem && translateMessage(status.store_problem);
  return compact([
    refused && t("Its events are refused: see the alerts."),
    troubleText(status.camera, status.camera_problem),
    storeProblem && t("Evidence is not being kept: {0}. Judging goes on.", storeProblem),
  ]);
}

/** @param {PitTable} table */
function doubtTexts({ link, status, disputes, behind }) {
  const disputesText = disputes > 0 && t("Open disputes: {0}", disputes);
  if (link !== "live") return compact([disputesText]);
  return compact([
    ...status.holds.map(translateMessage),
    status.unsure.length > 0 && t("Unsure: {0}.", joinList(status.unsure)),
    disputesText,
    behind >= MIN_EVENTS_BEHIND && t("Catching up: {0} events to come", behind),
  ]);
}

/** @param {PitTable} table */
function activityText({ link, status }) {
  if (link !== "live") return LINK_NAMES[link];
  return PLAY_NAMES.get(status.play) ?? status.play;
}

/**
 * Marks a seat as pending if it is still to be shown: it has no outcome yet, but is not unsure.
 * @param {SeatResult} seat
 * @param {TableStatus | null} status
 * @returns {SeatResult}
 */
function withPending(seat, status) {
  const isAwaited = status?.play === "showing" && !status.unsure.includes(seat.seat);
  return seat.outcome === "unsure" && isAwaited ? { ...seat, outcome: "pending" } : seat;
}

/**
 * @param {RoundSummary} latest
 * @param {TableStatus | null} status
 * @param {MakeLink} makeLink
 */
function latestRoundLine({ round, banker, seats }, status, makeLink) {
  const results = resultsText(seats.map((seat) => withPending(seat, status)));
  return html(
    "p",
    "",
    makeLink(t("Round {0}", round), round),
    " ",
    t("(banker {0}): {1}", seatTitle(banker), results),
  );
}

/** @param {TableStatus} status */
function cameraAndDealerLine({ camera, dealer }) {
  const dealerText = dealer && t("{0}: {1}", t("Dealer"), dealer);
  return html("p", "hint", joinList([CAMERA_NAMES.get(camera), dealerText]));
}

/**
 * Builds a table's card.
 * @param {PitTable} table
 * @param {MakeLink} makeLink Links to one of the table's rounds, or else to its history.
 */
export function tableCard(table, makeLink) {
  const faults = faultTexts(table);
  const doubts = doubtTexts(table);
  const liveStatus = table.link === "live" ? table.status : null;

  let kind = "";
  if (faults.length) kind = "trouble";
  else if (doubts.length) kind = "doubt";
  else if (liveStatus?.camera !== "playing") kind = "idle";

  return html(
    "div",
    `card ${kind}`,
    html("h3", "", makeLink(table.name), html("span", "hint", activityText(table))),
    ...faults.map((text) => html("p", "fault", `\u26a0 ${text}`)),
    ...doubts.map((text) => html("p", "reason", text)),
    table.latest && latestRoundLine(table.latest, liveStatus, makeLink),
    liveStatus && cameraAndDealerLine(liveStatus),
  );
}
