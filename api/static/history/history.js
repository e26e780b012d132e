// Finding a stored round.
import { html, tell } from "../common/dom.js";
import { isPit, role } from "../common/nav.js";
import { outcomeWord, seatTitle } from "../common/game/seat-cards.js";
import { ask } from "../common/api.js";
import { ALERTS, inServersTime, resultsText, roundLink } from "../common/evidence/stored-rounds.js";
import { language, listed, said, t } from "../words/translate.js";

const MARKS = { disputed: t("was disputed"), corrected: t("corrected"), unrecorded: t("evidence missing") };
const node = (id) => document.getElementById(id);
const form = node("search");
let latestRequest = 0;

function row({ round, time, banker, seats, alerts, held, marks, table, table_name: tableName }) {
  const notes = [...new Set(alerts)].map((kind) => ALERTS[kind])
    .concat(marks.map((mark) => (held && mark === "disputed" ? t("dispute open") : MARKS[mark])));
  const link = html("a", "", html("b", "", listed([tableName, t("Round {0}", round)].filter(Boolean))),
    html("span", "hint", new Date(time).toLocaleString(language)),
    html("span", "", t("Banker: {0}", seatTitle(banker))),
    html("span", "", resultsText(seats)),
    html("em", "", listed(notes)));
  return html("li", "", Object.assign(link, { href: roundLink(round, table) }));
}

async function find(before) {
  const request = ++latestRequest;
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", `?${query}`);
  inServersTime(query);
  if (before) query.set("before", before);
  try {
    const { rounds, more, head } = await ask(`rounds?${query}`);
    if (request !== latestRequest) return;
    node("found")[before ? "append" : "replaceChildren"](...rounds.map(row));
    node("none").textContent = node("found").children.length ? "" : t("No round fits.");
    Object.assign(node("older"), { hidden: !more, onclick: () => find(more) });
    tell(node("head"), head && t("The log's head, to copy and keep elsewhere: {0}", head));
    tell(node("problem"), null);
  } catch (error) {
    tell(node("problem"), said(error.message));
  }
}

form.outcome.append(new Option(t("any"), ""),
  ...["win", "push", "lose", "void", "unsure", "banker"].map((kind) => new Option(outcomeWord(kind), kind)));
form.alert.append(new Option(t("any"), ""), ...Object.entries(ALERTS).map(([kind, title]) => new Option(title, kind)));
if (await isPit) {
  const { tables } = await ask("tables").catch(() => ({ tables: [] }));
  form.table.append(new Option(t("any"), ""), ...tables.map(({ table, name }) => new Option(name, table)));
  form.table.parentNode.hidden = false;
}
for (const [name, value] of new URLSearchParams(location.search)) {
  const field = form.elements.namedItem(name);
  if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
}
form.onchange = () => find();
form.onsubmit = (event) => find(event.preventDefault());
find();
node("tools").hidden = (await role) !== "supervisor" || (await isPit);

// A dropped file is handed to the page that makes a case of it.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const [file] = event.dataTransfer.files;
  if (!file || node("tools").hidden) return;
  history.pushState({ file }, "", "case");
  location.reload();
});
