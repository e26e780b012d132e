// What needs a dealer's attention, each with its remedy: alerts, a pause, the set check, samples.
import { openDialog } from "../common/dialog.js";
import { button, html } from "../common/dom.js";
import { alertSentence } from "../common/game/round-text.js";
import { compact } from "../common/values.js";
import { joinList, t, translateMessage } from "../words/translate.js";
import { askMissedRound } from "./missed-round.js";
import { isAskedAbout } from "./question.js";
import { askBanker, voidSeatButton } from "./round-dialogs.js";
import { tapButton } from "./taps.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Alert } from "../common/types/ledger.js" */
/** @import { DealerState, Evening, PlayState, SetCheck } from "../common/types/table.js" */

/**
 * @param {string} className
 * @param {string} text
 * @param {Child[]} remedies
 */
function banner(className, text, ...remedies) {
  return html("div", className, html("p", "", text), html("div", "actions", ...remedies));
}

/**
 * Shows a seat's betting spot as it was when bets closed, and at settlement.
 * @param {number} round
 * @param {string} seat
 */
function compareSpotPictures(round, seat) {
  const captions = { close: t("At the close of bets"), settlement: t("At settlement") };
  const figures = Object.entries(captions).map(([at, caption]) => {
    const query = new URLSearchParams({ round: String(round), seat, at });
    const image = html("img", { src: `api/spot?${query}`, alt: "" });
    image.onerror = () => image.replaceWith(html("p", "hint", t("No picture is kept.")));
    return html("figure", "spot", image, html("figcaption", "", caption));
  });
  openDialog(
    t("The betting spot of {0} in round {1}", seat, round),
    ...figures,
    voidSeatButton(round, seat),
  );
}

/**
 * @param {() => PlayState} getState
 * @param {Alert} alert
 * @param {number | null} round Null for the next one.
 */
function alertRemedies(getState, { kind, seats }, round) {
  switch (kind) {
    case "banker":
      return [
        button(t("Name the banker"), () => askBanker(getState(), round)),
        button(t("Enter a missed round"), () => askMissedRound(getState())),
      ];
    case "camera_moved":
      return [tapButton(t("They still fit"), "seats-fit", {})];
    case "house_way":
      return [
        tapButton(t("Reset it"), "house-hand", { round, reset: true }),
        tapButton(t("Let it stand"), "house-hand", { round, reset: false }),
      ];
    case "late_bet":
      if (round === null) return [];
      return [button(t("Compare the pictures"), () => compareSpotPictures(round, seats[0]))];
    default:
      return [];
  }
}

/**
 * @param {() => PlayState} getState
 * @param {Alert} alert
 * @param {number | null} round
 */
function alertBanner(getState, alert, round) {
  const text = alertSentence(joinList(alert.seats), alert.text);
  return banner("alert", `\u26a0 ${text}`, ...alertRemedies(getState, alert, round));
}

/**
 * Lists the latest round's alerts and the doubts that hold up the next, less what is being asked.
 * @param {DealerState} state
 */
function listAlerts({ round, holds, evening, question }) {
  const ofRound = evening?.latest && round ? round.alerts : [];
  const ofNext = holds.filter((hold) => !ofRound.some(({ kind }) => kind === hold.kind));
  return [
    ...ofRound.map((alert) => ({ alert, round: round?.round ?? null })),
    ...ofNext.map((alert) => ({ alert, round: null })),
  ].filter((each) => !isAskedAbout(question, each.alert, each.round));
}

/** @param {SetCheck | null} check */
function setCheckText(check) {
  if (!check || !(check.read || check.unsure)) {
    return t("Spread all 32 tiles face up. No round is judged meanwhile.");
  }
  const { complete, read, missing, extra, unsure, backs } = check;
  if (complete) return `\u2713 ${t("The set is complete: all 32 tiles.")}`;

  const sentences = [`\u2717 ${t("Tiles read: {0}.", read)}`];
  if (missing.length) {
    const faces = joinList(missing);
    sentences.push(unsure || backs ? t("Not seen: {0}.", faces) : t("Missing: {0}.", faces));
  }
  if (extra.length) sentences.push(t("Extra: {0}.", joinList(extra)));
  if (unsure) sentences.push(t("Not read for sure: {0}. Move them a little apart.", unsure));
  if (backs) sentences.push(t("Face down: {0}.", backs));
  return sentences.join(" ");
}

/** @param {Evening} evening */
function setCheckBanner({ set_check: check, check_asked: wasAsked }) {
  return banner(
    `notice set-check ${check?.complete ? "good" : ""}`,
    setCheckText(check),
    wasAsked && tapButton(t("Done"), "set-check", { asked: false }),
  );
}

/** @param {DealerState} state */
function isJudged({ round }) {
  return round?.seats.every(({ outcome }) => outcome !== "pending");
}

/** @param {PlayState} state */
function sampleBanner(state) {
  const { latest } = state.evening;
  if (latest?.sample !== "asked" || !(isJudged(state) || state.cleared)) return null;
  const { round } = latest;
  return banner(
    "notice sample",
    t("Check round {0} by eye: did the camera give every tile and result rightly?", round),
    tapButton(t("All right"), "sample", { round, right: true }),
    tapButton(t("Something was wrong"), "sample", { round, right: false }),
  );
}

/** @param {string} trouble */
function evidenceBanner(trouble) {
  const text = t("Evidence is not being kept: {0}. Judging goes on.", translateMessage(trouble));
  return banner("alert", `\u26a0 ${text}`);
}

/** @param {string} trouble */
function pitHint(trouble) {
  const cause = translateMessage(trouble);
  return html(
    "p",
    "hint",
    t("The pit is not being told: {0}. Play goes on, and is sent later.", cause),
  );
}

function pauseBanner() {
  return banner(
    "notice",
    t("Paused: no round is judged."),
    tapButton(t("Resume"), "pause", { paused: false }),
  );
}

/**
 * Builds every notice that now applies.
 * @param {() => PlayState} getState A notice outlives many states, and its buttons need the latest.
 */
export function notices(getState) {
  const state = getState();
  const { evening, evidence, pit } = state;
  return compact([
    evidence?.trouble && evidenceBanner(evidence.trouble),
    pit?.trouble && pitHint(pit.trouble),
    evening.paused && pauseBanner(),
    evening.checking && setCheckBanner(evening),
    ...listAlerts(state).map(({ alert, round }) => alertBanner(getState, alert, round)),
    sampleBanner(state),
  ]);
}

/**
 * Returns the parts of the state whose change rebuilds the notices.
 * @param {DealerState} state
 */
export function noticesKey(state) {
  const { cleared, evening, evidence, pit } = state;
  const latest = evening?.latest;
  return [
    evidence?.trouble,
    pit?.trouble,
    latest?.round,
    listAlerts(state),
    evening?.paused,
    evening?.checking,
    evening?.check_asked,
    evening?.set_check,
    latest?.sample && [latest.sample, isJudged(state), cleared],
  ];
}
