// What to collect and pay, what is still open, and the running accounts.
import { openDialog } from "../common/dialog.js";
import { button, html } from "../common/dom.js";
import { accountsTable, errorRateText, stepText, unsettledText } from "../common/game/money.js";
import { t } from "../words/translate.js";
import { rulingButtons, voidSeatButton } from "./round-dialogs.js";
import { tapButton } from "./taps.js";

/** @import { UnsettledStake } from "../common/types/ledger.js" */
/** @import { Evening } from "../common/types/table.js" */

const MAX_OPEN_STAKES = 6;

/** @param {UnsettledStake} stake */
function remedies({ round, seat, onlooker, who, why }) {
  if (why === "over_limit") {
    const place = { round, seat, onlooker: onlooker ? who : null };
    return [tapButton(t("Let it stand"), "let-stand", place), voidSeatButton(round, seat)];
  }
  const question = t("The result of {0} in round {1}", seat, round);
  return [button(t("Give the result"), () => openDialog(question, ...rulingButtons(round, seat)))];
}

/** @param {UnsettledStake} stake */
function openStakeItem(stake) {
  return html("li", "", html("span", "", `\u26a0 ${unsettledText(stake)}`), ...remedies(stake));
}

/**
 * Builds the panel's content.
 * @param {Evening} evening
 * @param {boolean} isCleared Until then, a stake of the latest round may yet get its verdict.
 */
export function moneyPanel({ latest, balances, unsettled, trust }, isCleared) {
  const parts = [];
  if (latest?.steps.length) {
    const steps = latest.steps.map((step) => html("li", step.do, stepText(step)));
    parts.push(
      html("h2", "", t("Money in round {0}", latest.round)),
      html("ol", "steps", ...steps),
    );
  }

  const open = unsettled.filter(
    ({ round, why }) => isCleared || round !== latest?.round || why === "over_limit",
  );
  if (open.length) {
    parts.push(html("ul", "open", ...open.slice(-MAX_OPEN_STAKES).map(openStakeItem)));
  }
  if (open.length > MAX_OPEN_STAKES) {
    parts.push(
      html("p", "hint", t("Earlier stakes still open: {0}.", open.length - MAX_OPEN_STAKES)),
    );
  }

  if (balances.length) parts.push(html("h2", "", t("Accounts")), accountsTable(balances));
  if (trust.checked) parts.push(html("p", "hint", errorRateText(trust)));
  return parts;
}
