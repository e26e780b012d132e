// A round's seats, outcomes, banker and dice, in words.
import { joinList, playerName, t, translateMessage } from "../../words/translate.js";
import { seatIn } from "./ledger-entry.js";

/** @import { Alert, NamedSeat, PublicEntry, SeatStatus } from "../types/ledger.js" */
/** @import { PublicPlayState, RoundReport } from "../types/table.js" */

/** @type {Record<SeatStatus, string>} */
const OUTCOME_WORDS = {
  banker: t("banker"),
  pending: t("waiting"),
  unsure: t("unsure"),
  win: t("win"),
  push: t("push"),
  lose: t("lose"),
  void: t("void"),
};

/**
 * Returns the word on a seat's badge.
 * @param {SeatStatus} status
 */
export function outcomeWord(status) {
  return OUTCOME_WORDS[status];
}

/**
 * Names a seat, with its player if they have a name of their own.
 * @param {NamedSeat} seat
 */
export function seatTitle({ seat, player }) {
  if (!player || player === seat || player === "house") return seat;
  return t("{0} at {1}", playerName(player), seat);
}

/**
 * Names a round, and says if it is over.
 * @param {RoundReport} report
 * @param {boolean} isOver
 */
export function roundTitle({ round }, isOver) {
  return isOver ? t("Round {0} is over", round) : t("Round {0}", round);
}

/**
 * Names a banker, and the house if it shares the bank.
 * @param {NamedSeat} seat
 * @param {boolean} isCoBank
 */
export function bankerTitle(seat, isCoBank) {
  return isCoBank ? t("{0} with the house", seatTitle(seat)) : seatTitle(seat);
}

/**
 * Says who banks the round on the table, or else the next.
 * @param {PublicPlayState} state
 * @param {PublicEntry} entry
 */
export function bankerText({ banker, pile, piles, cleared, round }, entry) {
  const who = bankerTitle(seatIn(entry, banker), entry.co_bank);
  const turn = piles > 1 ? t("{0}, pile {1}", who, pile) : who;
  return cleared && round ? t("Next banker: {0}", turn) : t("Banker: {0}", turn);
}

/**
 * Says where the deal begins, or returns null if the dice are not known.
 * @param {PublicEntry} entry
 */
export function dealText(entry) {
  if (!entry.first) return null;
  return t("Dice {0}: deal from {1}", entry.dice.join(" "), seatTitle(seatIn(entry, entry.first)));
}

/**
 * Words an alert for a list of what happened in a round.
 * @param {Alert} alert
 */
export function alertNote({ seats, text }) {
  return t("alert: {0}", joinList([...seats, translateMessage(text)]));
}

/**
 * Words an alert as a sentence of its own.
 * @param {string} seats Their names, or "" if it is about the whole table.
 * @param {string} text
 */
export function alertSentence(seats, text) {
  const cause = translateMessage(text);
  return seats ? t("Alert at {0}: {1}.", seats, cause) : t("Alert: {0}.", cause);
}
