// Money in words. Amounts stay the server's exact text.
import { joinList, playerName, t } from "../../words/translate.js";
import { html } from "../dom.js";

/** @import { Balance, ErrorRate, MoneyStep, UnsettledStake } from "../types/ledger.js" */

/** @param {string} amount */
function withSign(amount) {
  if (amount === "0") return amount;
  return amount.startsWith("-") ? `\u2212${amount.slice(1)}` : `+${amount}`;
}

/** @param {{ who: string, seat: string }} stake */
function stakerTitle({ who, seat }) {
  return who === seat ? who : t("{0} at {1}", playerName(who), seat);
}

/**
 * Words one step of a settlement as an instruction to the dealer.
 * @param {MoneyStep} step
 */
export function stepText(step) {
  const { amount, won, commission } = step;
  const who = stakerTitle(step);
  if (won && commission) {
    return t("Pay {0} to {1} ({2} less {3} commission)", amount, who, won, commission);
  }
  const texts = {
    pay: t("Pay {0} to {1}", amount, who),
    collect: t("Collect {0} from {1}", amount, who),
    return: t("Return {0} to {1}", amount, who),
    fee: t("Collect a fee of {0} from {1}", amount, who),
    commission: t("Collect {0} commission from {1}", amount, who),
  };
  return texts[step.do];
}

/**
 * Says why a stake has not been settled.
 * @param {UnsettledStake} stake
 */
export function unsettledText(stake) {
  const values = [stake.round, stake.amount, stakerTitle(stake)];
  return stake.why === "over_limit"
    ? t("Round {0}: the stake of {1} by {2} is over the limit.", ...values)
    : t("Round {0}: the stake of {1} by {2} has no verdict.", ...values);
}

/**
 * Lists what each person won or lost.
 * @param {Balance[]} net
 */
export function netText(net) {
  return joinList(net.map(({ who, amount }) => `${playerName(who)} ${withSign(amount)}`));
}

/**
 * Builds the table of everyone's balance.
 * @param {Balance[]} balances
 */
export function accountsTable(balances) {
  const rows = balances.map(({ who, amount }) =>
    html("tr", "", html("th", { scope: "row" }, playerName(who)), html("td", "", withSign(amount))),
  );
  return html("table", "accounts", html("tbody", "", ...rows));
}

/**
 * Writes a share from 0 to 1 as a percentage, to one decimal place.
 * @param {number} share
 */
function percent(share) {
  return `${(share * 100).toFixed(1)}%`;
}

/**
 * Says how often the camera was wrong in the rounds that were confirmed by eye.
 * @param {ErrorRate} errorRate
 */
export function errorRateText({ checked, wrong, unanswered, interval: [low, high] }) {
  const rate = checked
    ? t(
        "{0} wrong in {1} confirmed rounds: {2}, with a 95% interval of {3} to {4}.",
        wrong,
        checked,
        percent(wrong / checked),
        percent(low),
        percent(high),
      )
    : t("No round has been confirmed by eye.");
  return unanswered ? `${rate} ${t("Drawn but not answered: {0}.", unanswered)}` : rate;
}
