// Money in words. Amounts stay the server's exact text.
import { html } from "../dom.js";
import { listed, person, t } from "../../words/translate.js";

export const signed = (amount) => (amount.startsWith("-") ? `\u2212${amount.slice(1)}` : amount === "0" ? "0" : `+${amount}`);

const staker = ({ who, seat }) => (who === seat ? who : t("{0} at {1}", person(who), seat));

export function stepText(step) {
  const [amount, who] = [step.amount, staker(step)];
  if (step.commission) return t("Pay {0} to {1} ({2} less {3} commission)", amount, who, step.won, step.commission);
  return {
    pay: t("Pay {0} to {1}", amount, who),
    collect: t("Collect {0} from {1}", amount, who),
    return: t("Return {0} to {1}", amount, who),
    fee: t("Collect a fee of {0} from {1}", amount, who),
    commission: t("Collect {0} commission from {1}", amount, who),
  }[step.do];
}

export function unsettledText(stake) {
  const values = [stake.round, stake.amount, staker(stake)];
  return stake.why === "over_limit"
    ? t("Round {0}: the stake of {1} by {2} is over the limit.", ...values)
    : t("Round {0}: the stake of {1} by {2} has no verdict.", ...values);
}

export const netText = (net) => listed(net.map(({ who, amount }) => `${person(who)} ${signed(amount)}`));

export function accountsTable(balances) {
  return html("table", "accounts", html("tbody", "", ...balances.map(({ who, amount }) =>
    html("tr", "", Object.assign(html("th", "", person(who)), { scope: "row" }), html("td", "", signed(amount))))));
}

export function trustLine({ checked, wrong, unanswered, interval }) {
  const percent = (share) => `${(share * 100).toFixed(1)}%`;
  const rate = checked
    ? t("{0} wrong in {1} confirmed rounds: {2}, with a 95% interval of {3} to {4}.", wrong, checked, ...[wrong / checked, ...interval].map(percent))
    : t("No round has been confirmed by eye.");
  return unanswered ? `${rate} ${t("Drawn but not answered: {0}.", unanswered)}` : rate;
}
