// Changing a stake: a chip sets it at once, or is added or taken away.
import { field, part, put, tap, tapButton, typedAnswer } from "../common/dialog.js";
import { button, html } from "../common/dom.js";
import { seatOn, stakeOn } from "../common/game/ledger-entry.js";
import { seatTitle } from "../common/game/seat-cards.js";
import { t } from "../words/translate.js";

// In whole hundredths, since 0.1 + 0.2 is not 0.3.
const sum = (amount, more) => String(Math.max(Math.round(amount * 100) + Math.round(more * 100), 0) / 100);

export function askStake(state, seat, onlooker, late = !state.cleared) {
  const { chips, coming, latest } = state.evening;
  const page = (late && latest) || coming;
  const stake = stakeOn(page, seat, onlooker);
  const was = stake?.amount ?? "0";
  const place = { round: page.round, seat, onlooker };
  const set = (amount, then) => tap("stake", { ...place, amount, was }, then);
  const chip = (label, act) => Object.assign(button(label, act), { className: "chip" });
  const step = (label, more) => chip(label, () => set(sum(was, more), (next) => askStake(next, seat, onlooker, late)));
  const [lateChoice] = latest ? field(t("Count it in round {0}, marked late", latest.round), {
    type: "checkbox",
    checked: late,
    onchange: () => askStake(state, seat, onlooker, !late),
  }) : [];
  const focused = document.activeElement.textContent;
  put(t("Stake of {0}: {1}", onlooker ?? seatTitle(seatOn(page, seat)), was),
    part(t("Set it to"), ...["0", ...chips].map((amount) => chip(amount, () => set(amount)))),
    part(t("Add"), ...chips.map((amount) => step(`+${amount}`, amount))),
    part(t("Take away"), ...chips.map((amount) => step(`\u2212${amount}`, -amount))),
    typedAnswer(t("Another amount"), t("Set"), set, { inputMode: "decimal" }),
    lateChoice && html("p", "tick", lateChoice),
    stake?.held && tapButton(t("Let it stand"), "let-stand", place));
  // The dialog has been rebuilt, and a keyboard should keep its place.
  [...document.querySelectorAll("#answers .chip")].find((each) => each.textContent === focused)?.focus();
}

export function stakeButtons(state, inPlay, seat) {
  const { coming, house } = state.evening;
  if (seat === house) return seatOn(inPlay, seat).stakes.map(({ amount }) => html("span", "stake", amount));
  if (!seatOn(coming, seat).player) return [];
  const onlookers = [inPlay, coming].flatMap((page) => seatOn(page, seat).stakes.map(({ onlooker }) => onlooker));
  return [...new Set([null, ...onlookers])].map((onlooker) => {
    const stake = stakeOn(inPlay, seat, onlooker);
    const [now, next] = [stake, stakeOn(coming, seat, onlooker)].map((each) => each?.amount ?? "0");
    const amount = now === next ? now : `${now} \u2192 ${next}`;
    const rests = stake && !stake.in_play && now !== "0";
    const marks = [stake?.late && t("late"), stake?.over_limit && t("over the limit"), rests && t("rests")].filter(Boolean);
    const title = t("Stake of {0}: {1}", onlooker ?? seatTitle(seatOn(coming, seat)), amount);
    const label = [onlooker ? `${onlooker} ` : "", html("b", "", amount), ...marks.map((mark) => html("small", "", mark))];
    return Object.assign(button(label, () => askStake(state, seat, onlooker)), {
      className: `stake ${stake?.late || stake?.held ? "marked" : ""}`,
      ariaLabel: [title, ...marks].join(" "),
    });
  });
}
