// How each table and each dealer has done.
import { html, tell } from "../common/dom.js";
import "../common/nav.js";
import { ask } from "../common/api.js";
import { inServersTime } from "../common/evidence/stored-rounds.js";
import { language, said, t } from "../words/translate.js";

const percent = new Intl.NumberFormat(language, { style: "percent", minimumFractionDigits: 1 });
const COLUMNS = [
  [t("Rounds"), (row) => row.rounds],
  [t("Rounds an hour"), (row) => row.rounds_per_hour?.toFixed(1) ?? "\u2013"],
  [t("Unsure seats"), (row) => (row.seats ? t("{0} ({1})", percent.format(row.unsure_share), `${row.unsure}/${row.seats}`) : "\u2013")],
  [t("Alerts"), (row) => row.alerts],
  [t("Corrections"), (row) => row.corrections],
];
const node = (id) => document.getElementById(id);
const heading = (scope, text) => Object.assign(html("th", "", text), { scope });
let latestRequest = 0;

function figures(title, rows) {
  if (!rows.length) return html("p", "hint", t("No round fits."));
  return html("table", "",
    html("thead", "", html("tr", "", ...[title, ...COLUMNS.map(([name]) => name)].map((name) => heading("col", name)))),
    html("tbody", "", ...rows.map((row) =>
      html("tr", "", heading("row", row.name ?? t("(not named)")), ...COLUMNS.map(([, cell]) => html("td", "", cell(row)))))));
}

async function report() {
  const request = ++latestRequest;
  const query = inServersTime(new URLSearchParams([...new FormData(node("span"))].filter(([, value]) => value)));
  try {
    const { since, until, tables, dealers } = await ask(`report?${query}`);
    if (request !== latestRequest) return;
    node("about").textContent = t("From {0} until {1}.", ...[since, until].map((time) => new Date(time).toLocaleString(language)));
    node("by-table").replaceChildren(figures(t("Table"), tables));
    node("by-dealer").replaceChildren(figures(t("Dealer"), dealers));
    node("csv").href = `api/report.csv?${query}`;
    tell(node("problem"), null);
  } catch (error) {
    if (request === latestRequest) tell(node("problem"), said(error.message));
  }
}

node("span").onchange = report;
node("span").onsubmit = (event) => report(event.preventDefault());
report();
