// The strip of seats and stakes, and what can be done at one seat.
import { dialogSection, openDialog, singleValueForm } from "../common/dialog.js";
import { button, html } from "../common/dom.js";
import { currentEntry, seatIn } from "../common/game/ledger-entry.js";
import { seatTitle } from "../common/game/round-text.js";
import { t } from "../words/translate.js";
import { askHand, rulingButtons, voidSeatButton } from "./round-dialogs.js";
import { askStake, stakeButtons } from "./stakes.js";
import { sendTap, tapButton } from "./taps.js";

/** @import { LedgerEntry } from "../common/types/ledger.js" */
/** @import { PlayState } from "../common/types/table.js" */

/**
 * @param {PlayState} state
 * @param {LedgerEntry} entry
 * @param {string} seat
 */
function roundSection(state, entry, seat) {
  const { round, banker } = entry;
  const isComing = entry === state.evening.coming;
  const buttons = [button(t("Enter the hand"), () => askHand(state, round, seat))];
  if (seat !== banker) {
    buttons.push(...(isComing ? [voidSeatButton(round, seat)] : rulingButtons(round, seat)));
  }
  if (seatIn(entry, seat).ruled) {
    buttons.push(tapButton(t("Go by the tiles"), "ruling", { round, seat, ruling: null }));
  }
  const title = isComing ? t("Round {0}, still to be shown", round) : t("Round {0}", round);
  return dialogSection(title, ...buttons);
}

/**
 * @param {LedgerEntry} coming
 * @param {string} seat
 */
function playerSection(coming, seat) {
  const was = seatIn(coming, seat).player;
  /** @param {string | null} player */
  const setPlayer = (player) => sendTap("player", { seat, player, was });
  return dialogSection(
    t("From round {0}", coming.round),
    singleValueForm(t("Player"), t("Seat them"), setPlayer),
    was && button(t("Leave the seat empty"), () => setPlayer(null)),
  );
}

/**
 * @param {PlayState} state
 * @param {string} seat
 */
function openSeatDialog(state, seat) {
  const { coming, latest, house, for_money: forMoney } = state.evening;
  const comingSeat = seatIn(coming, seat);
  const sections = [];
  if (latest) sections.push(roundSection(state, latest, seat));
  if (state.cleared || !latest) sections.push(roundSection(state, coming, seat));
  if (seat !== house) sections.push(playerSection(coming, seat));
  if (seat !== house && comingSeat.player && forMoney) {
    sections.push(
      singleValueForm(t("Onlooker"), t("Take their stake"), (name) =>
        askStake(state, seat, name.trim()),
      ),
    );
  }
  openDialog(seatTitle(comingSeat), ...sections);
}

/**
 * Builds a list item for each seat, with its player and its stakes.
 * @param {() => PlayState} getState The strip outlives many states, and a tap needs the latest.
 */
export function seatStrip(getState) {
  const state = getState();
  const current = currentEntry(state);
  return state.evening.coming.seats.map((comingSeat) => {
    const { seat, player } = comingSeat;
    const label = [
      seatTitle(comingSeat),
      !player && html("small", "", t("empty")),
      seatIn(current, seat).outcome === "void" && html("small", "", t("void")),
    ];
    const seatButton = button(label, () => openSeatDialog(getState(), seat), { className: "who" });
    const stakes = state.evening.for_money ? stakeButtons(state, seat) : [];
    return html("li", "", seatButton, ...stakes);
  });
}
