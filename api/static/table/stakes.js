// Showing and changing a stake: a chip sets it at once, or is added or taken away.
import { dialogSection, inputField, openDialog, singleValueForm } from "../common/dialog.js";
import { button, html } from "../common/dom.js";
import { currentEntry, findStake, seatIn } from "../common/game/ledger-entry.js";
import { seatTitle } from "../common/game/round-text.js";
import { compact } from "../common/values.js";
import { t } from "../words/translate.js";
import { sendTap, tapButton } from "./taps.js";

/** @import { Amount } from "../common/types/rules.js" */
/** @import { PlayState } from "../common/types/table.js" */

/**
 * Adds in whole hundredths, since 0.1 + 0.2 is not 0.3. The sum is never below zero.
 * @param {Amount} amount
 * @param {number} change
 */
function addToAmount(amount, change) {
  const hundredths = Math.round(Number(amount) * 100) + Math.round(change * 100);
  return String(Math.max(hundredths, 0) / 100);
}

/**
 * @param {string} label
 * @param {() => unknown} onClick
 */
function chipButton(label, onClick) {
  return button(label, onClick, { className: "chip" });
}

/** @param {string | null | undefined} label */
function focusChip(label) {
  const chips = [...document.querySelectorAll("#answers .chip")];
  const chip = chips.find((each) => each.textContent === label);
  if (chip instanceof HTMLElement) chip.focus();
}

/**
 * Opens the dialog that changes one stake.
 * @param {PlayState} state
 * @param {string} seat
 * @param {string | null} onlooker Null for the seat's own player.
 * @param {boolean} isLate Whether it counts in the latest round, and not the next.
 */
export function askStake(state, seat, onlooker, isLate = !state.cleared) {
  const { chips, coming, latest } = state.evening;
  const entry = isLate && latest ? latest : coming;
  const stake = findStake(entry, seat, onlooker);
  const was = stake?.amount ?? "0";
  const place = { round: entry.round, seat, onlooker };

  /** @param {Amount} amount */
  function setTo(amount) {
    sendTap("stake", { ...place, amount, was });
  }

  /** @param {number} change */
  function changeBy(change) {
    const amount = addToAmount(was, change);
    sendTap("stake", { ...place, amount, was }, (next) => askStake(next, seat, onlooker, isLate));
  }

  /** @param {string} round */
  function lateCheckbox(round) {
    const { label } = inputField(t("Count it in round {0}, marked late", round), {
      type: "checkbox",
      checked: isLate,
      onchange: () => askStake(state, seat, onlooker, !isLate),
    });
    return html("p", "tick", label);
  }

  const setting = ["0", ...chips].map((chip) => chipButton(chip, () => setTo(chip)));
  const adding = chips.map((chip) => chipButton(`+${chip}`, () => changeBy(Number(chip))));
  const taking = chips.map((chip) => chipButton(`\u2212${chip}`, () => changeBy(-Number(chip))));
  const focusedLabel = document.activeElement?.textContent;
  openDialog(
    t("Stake of {0}: {1}", onlooker ?? seatTitle(seatIn(entry, seat)), was),
    dialogSection(t("Set it to"), ...setting),
    dialogSection(t("Add"), ...adding),
    dialogSection(t("Take away"), ...taking),
    singleValueForm(t("Another amount"), t("Set"), setTo, { inputMode: "decimal" }),
    latest && lateCheckbox(latest.round),
    stake?.held && tapButton(t("Let it stand"), "let-stand", place),
  );
  // The dialog has been rebuilt, and a keyboard should keep its place.
  focusChip(focusedLabel);
}

/**
 * @param {PlayState} state
 * @param {string} seat
 * @param {string | null} onlooker
 */
function stakeButton(state, seat, onlooker) {
  const { coming } = state.evening;
  const stake = findStake(currentEntry(state), seat, onlooker);
  const amountNow = stake?.amount ?? "0";
  const amountNext = findStake(coming, seat, onlooker)?.amount ?? "0";
  const amount = amountNow === amountNext ? amountNow : `${amountNow} \u2192 ${amountNext}`;

  const isResting = stake && !stake.in_play && amountNow !== "0";
  const notes = compact([
    stake?.late && t("late"),
    stake?.over_limit && t("over the limit"),
    isResting && t("rests"),
  ]);
  const label = [
    onlooker && `${onlooker} `,
    html("b", "", amount),
    ...notes.map((note) => html("small", "", note)),
  ];
  const title = t("Stake of {0}: {1}", onlooker ?? seatTitle(seatIn(coming, seat)), amount);
  return button(label, () => askStake(state, seat, onlooker), {
    className: `stake ${stake?.late || stake?.held ? "marked" : ""}`,
    ariaLabel: [title, ...notes].join(" "),
  });
}

/**
 * Builds a button for each stake at a seat. The house's stakes are only shown.
 * @param {PlayState} state
 * @param {string} seat
 */
export function stakeButtons(state, seat) {
  const { coming, house } = state.evening;
  const { stakes } = seatIn(currentEntry(state), seat);
  if (seat === house) return stakes.map(({ amount }) => html("span", "stake", amount));

  const comingSeat = seatIn(coming, seat);
  if (!comingSeat.player) return [];
  const onlookers = [...stakes, ...comingSeat.stakes].map(({ onlooker }) => onlooker);
  return [...new Set([null, ...onlookers])].map((onlooker) => stakeButton(state, seat, onlooker));
}
