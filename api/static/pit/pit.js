// Every table at once, with the open disputes and the alerts.
import { button, html, refill, tell } from "../common/dom.js";
import { role } from "../common/nav.js";
import { clock, tableCard } from "./table-card.js";
import { ask } from "../common/api.js";
import { roundLink } from "../common/evidence/stored-rounds.js";
import { listen } from "../common/event-stream.js";
import { listed, said, t } from "../words/translate.js";

const node = (id) => document.getElementById(id);
const isSupervisor = (await role) === "supervisor";
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const tables = new Map();
const items = new Map();
let [alerts, disputes] = [[], []];

function linked(table, text, round) {
  const href = round ? roundLink(round, table) : `history?table=${table}`;
  return isSupervisor ? Object.assign(html("a", "", text), { href }) : html("span", "", text);
}

function entry(kind, { table, round, time }, text, ...tools) {
  const title = listed([tables.get(table)?.name, round && t("Round {0}", round)].filter(Boolean));
  return html("li", `card ${kind}`,
    html("h3", "", table ? linked(table, title, round) : t("Unknown table"), html("span", "hint", clock(time))), html("p", "", text), ...tools);
}

function alertEntry(alert) {
  const { table, round, kind, seats, text } = alert;
  const dismiss = () => ask("alerts/dismiss", { table, round, kind, seats })
    .then(() => null, (error) => said(error.message)).then((problem) => tell(node("problem"), problem));
  const words = seats ? t("Alert at {0}: {1}.", seats, said(text)) : t("Alert: {0}.", said(text));
  return entry(round ? "doubt" : "trouble", alert, words, isSupervisor ? button(t("Dismiss"), dismiss) : "");
}

const orNone = (entries) => (entries.length ? entries : [html("li", "hint", t("None."))]);

function showTables() {
  const known = items.size;
  for (const each of tables.values()) {
    if (!items.has(each.table)) items.set(each.table, html("li", ""));
    refill(items.get(each.table), { ...each, head: null }, () => [tableCard(each, linked.bind(null, each.table))]);
  }
  // Each keeps its place, so that a finger finds it again.
  if (items.size !== known) node("tables").append(...[...tables.values()].sort((a, b) => byName(a.name, b.name)).map(({ table }) => items.get(table)));
  const active = [...tables.values()].filter(({ link }) => link !== "revoked");
  const troubled = node("tables").querySelectorAll(".trouble").length;
  const summary = t("Tables: {0}. Live: {1}. In trouble: {2}.", active.length, active.filter(({ link }) => link === "live").length, troubled);
  refill(node("status"), summary, () => [summary]);
  node("no-tables").hidden = tables.size > 0;
}

function show(changes) {
  if (changes.status) return;
  for (const each of changes.tables ?? []) tables.set(each.table, each);
  ({ alerts = alerts, disputes = disputes } = changes);
  showTables();
  refill(node("pit-alerts"), alerts, () => orNone(alerts.map(alertEntry)));
  refill(node("disputes"), disputes, () => orNone(disputes.map((each) => entry("doubt", each, t("{0}: {1}", each.name, each.reason)))));
}

listen("pit", { state: show }, (trouble) => {
  tell(node("alarm"), trouble);
  node("live").classList.toggle("stale", Boolean(trouble));
});
