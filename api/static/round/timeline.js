// A round's events in words.
import { button, html } from "../common/dom.js";
import { netText } from "../common/game/money.js";
import { outcomeWord } from "../common/game/seat-cards.js";
import { language, listed, said, t } from "../words/translate.js";

const values = (given) => listed(Object.entries(given).filter(([key, value]) => key !== "round" && value !== null)
  .map(([key, value]) => `${key} ${typeof value === "object" ? JSON.stringify(value).replace(/["{}]/g, "") : value}`));
const by = ({ name, login }) => (login && login !== name ? t("{0} ({1})", name, login) : name);
const money = (net) => netText(net) || "0";

const WORDS = {
  round: ({ banker }) => t("Tiles are shown. The banker is {0}.", banker),
  comparison: ({ seat, hand, why }) => t("{0}: {1}", `${seat}, ${t(hand)}`, said(why)),
  outcome: ({ seat, outcome, reason }) => t("{0}: {1}", seat, listed([outcomeWord(outcome), reason && said(reason)].filter(Boolean))),
  alert: ({ seats, text }) => t("alert: {0}", listed([...seats, said(text)])),
  round_over: () => t("The tiles are cleared."),
  tap: ({ words, given }) => t("The dealer's tap: {0} ({1})", said(words), values(given)),
  dispute: (fields) => t("{0} opens a dispute: {1}", by(fields), fields.reason),
  dispute_closed: (fields) => t("{0} closes the dispute: {1}", by(fields), fields.reason),
  correction: (fields) => t("{0} corrects it ({1}): {2}. Money before: {3}. After: {4}.",
    by(fields), values(fields.change), fields.reason, money(fields.net_before), money(fields.net_after)),
  gap: ({ cause }) => t("Some evidence was not recorded: {0}.", said(cause)),
  expired: () => t("Its pictures have been deleted, for their age or for space."),
};

export function timeline(events, seeker) {
  return events.filter(({ kind }) => kind in WORDS).map(({ seq, time, kind, fields }) => {
    const [clock, seek] = [new Date(time).toLocaleTimeString(language), seeker(seq)];
    return html("li", "", seek ? button(clock, seek) : html("time", "", clock),
      html("span", "name" in fields ? "by-a-person" : "", WORDS[kind](fields)));
  });
}
