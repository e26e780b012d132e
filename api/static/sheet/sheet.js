// The evening on paper: who pays whom, and every round.
import { html, tell } from "../common/dom.js";
import { accountsTable, netText, trustLine, unsettledText } from "../common/game/money.js";
import "../common/nav.js";
import { seatOn } from "../common/game/ledger-entry.js";
import { outcomeWord, seatTitle } from "../common/game/seat-cards.js";
import { ask } from "../common/api.js";
import { tableRoute } from "../common/evidence/stored-rounds.js";
import { language, listed, person, said, t } from "../words/translate.js";

const lines = (texts) => texts.filter(Boolean).map((text) => html("p", "", text));
const bracketed = (text, marks) => (marks.some(Boolean) ? t("{0} ({1})", text, listed(marks.filter(Boolean))) : text);
const tiles = ({ groups, entered }) => bracketed(groups.map((faces) => faces.join(" ")).join(" / "), [entered && t("entered")]);

function seatLine(seat) {
  const stakes = seat.stakes.filter(({ in_play: inPlay, late }) => inPlay || late).map(({ onlooker, amount, late, over_limit: over }) =>
    bracketed(onlooker ? `${onlooker} ${amount}` : amount, [late && t("late"), over && t("over the limit")]));
  if (!stakes.length && !seat.groups.length && !seat.ruled) return null;
  const result = bracketed(outcomeWord(seat.outcome ?? "unsure"), [seat.ruled && t("ruling")]);
  return t("{0}: {1}", seatTitle(seat), listed([tiles(seat), result, stakes.length && t("staked {0}", listed(stakes))].filter(Boolean)));
}

function roundRow(page, unrecorded) {
  const banker = seatOn(page, page.banker);
  const cells = [
    [page.dealer],
    [page.co_bank ? t("{0} with the house", seatTitle(banker)) : seatTitle(banker), tiles(banker)],
    [
      page.void && t("Void: every stake is returned."),
      ...page.seats.filter((seat) => seat !== banker).map(seatLine),
      ...page.alerts.map(({ seats, text }) => t("alert: {0}", listed([...seats, said(text)]))),
    ],
    [netText(page.net)],
  ];
  const label = bracketed(page.round, [/\D/.test(page.round) && t("missed"), page.corrected && t("corrected"), unrecorded.includes(page.round) && t("evidence missing")]);
  return html("tr", "", Object.assign(html("th", "", label), { scope: "row" }), ...cells.map((cell) => html("td", "", ...lines(cell))));
}

function show({ rules, rounds, payments, balances, unsettled, trust, unrecorded }) {
  const node = (id) => document.getElementById(id);
  node("about").textContent = t("Rules: {0}. Rounds: {1}. As of {2}.", t(rules), rounds.length, new Date().toLocaleString(language));
  const paid = payments.map(({ from, to, amount }) => t("{0} pays {1} {2}", person(from), person(to), amount));
  node("payments").replaceChildren(...(paid.length ? paid : [t("Nobody owes anything.")]).map((text) => html("li", "", text)));
  node("open").replaceChildren(...lines([unsettled.length && `\u26a0 ${t("These are left out of the accounts:")}`, ...unsettled.map(unsettledText)]));
  node("balances").replaceChildren(...(balances.length ? [html("h2", "", t("Accounts")), accountsTable(balances)] : []));
  node("rounds").replaceChildren(...rounds.map((page) => roundRow(page, unrecorded)));
  node("trust").textContent = trustLine(trust);
  document.querySelector("main").hidden = false;
}

document.querySelector("#print").onclick = () => print();
ask(`${tableRoute}sheet${location.search}`).then(show, (error) => tell(document.querySelector("#problem"), said(error.message)));
