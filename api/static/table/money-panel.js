// What to collect and pay, what is still open, and the running accounts.
import { put, tapButton } from "../common/dialog.js";
import { button, html } from "../common/dom.js";
import { accountsTable, stepText, trustLine, unsettledText } from "../common/game/money.js";
import { rulingButtons } from "./seat-strip.js";
import { t } from "../words/translate.js";

const OPEN_STAKES_SHOWN = 6;

function openStake(stake) {
  const { round, seat, onlooker, who, why } = stake;
  const remedies = why === "over_limit"
    ? [tapButton(t("Let it stand"), "let-stand", { round, seat, onlooker: onlooker ? who : null }), rulingButtons(round, seat).at(-1)]
    : [button(t("Give the result"), () => put(t("The result of {0} in round {1}", seat, round), ...rulingButtons(round, seat)))];
  return html("li", "", html("span", "", `\u26a0 ${unsettledText(stake)}`), ...remedies);
}

export function ledger({ cleared, evening }) {
  const { latest, balances, unsettled, trust } = evening;
  const open = unsettled.filter(({ round, why }) => cleared || round !== latest?.round || why === "over_limit");
  const steps = latest?.steps ?? [];
  return [
    steps.length && html("h2", "", t("Money in round {0}", latest.round)),
    steps.length && html("ol", "steps", ...steps.map((step) => html("li", step.do, stepText(step)))),
    open.length && html("ul", "open", ...open.slice(-OPEN_STAKES_SHOWN).map(openStake)),
    open.length > OPEN_STAKES_SHOWN && html("p", "hint", t("Earlier stakes still open: {0}.", open.length - OPEN_STAKES_SHOWN)),
    balances.length && html("h2", "", t("Accounts")),
    balances.length && accountsTable(balances),
    trust.checked && html("p", "hint", trustLine(trust)),
  ].filter(Boolean);
}
