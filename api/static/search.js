// Finding a stored round.
import { html, tell } from "./dom.js";
import { role } from "./nav.js";
import { outcomeWord, seatTitle } from "./round.js";
import { ask } from "./server.js";
import { language, listed, said, t } from "./words.js";

const ALERTS = {
  "*": t("any alert"),
  impossible_tile: t("impossible tile"),
  wrong_count: t("wrong count"),
  reset: t("groups re-set"),
  moved: t("tile moved"),
  banker: t("banker in doubt"),
  camera_moved: t("camera moved"),
  house_way: t("house way"),
  late_bet: t("late bet"),
};
const MARKS = { disputed: t("was disputed"), corrected: t("corrected"), unrecorded: t("evidence missing") };
const node = (id) => document.getElementById(id);
const form = node("search");
let latestRequest = 0;

function row({ round, time, banker, seats, alerts, held, marks }) {
  const notes = [...new Set(alerts)].map((kind) => ALERTS[kind])
    .concat(marks.map((mark) => (held && mark === "disputed" ? t("dispute open") : MARKS[mark])));
  const link = html("a", "", html("b", "", t("Round {0}", round)),
    html("span", "hint", new Date(time).toLocaleString(language)),
    html("span", "", t("Banker: {0}", seatTitle(banker))),
    html("span", "", listed(seats.map((seat) => `${seatTitle(seat)} ${outcomeWord(seat.outcome)}`))),
    html("em", "", listed(notes)));
  return html("li", "", Object.assign(link, { href: `round?n=${round}` }));
}

async function find(before) {
  const request = ++latestRequest;
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", `?${query}`);
  // The fields are in this device's time, and name whole minutes.
  for (const [name, more] of [["since", 0], ["until", 59_999]]) {
    if (query.has(name)) query.set(name, new Date(Date.parse(query.get(name)) + more).toISOString());
  }
  if (before) query.set("before", before);
  try {
    const { rounds, more, head } = await ask(`rounds?${query}`);
    if (request !== latestRequest) return;
    node("found")[before ? "append" : "replaceChildren"](...rounds.map(row));
    node("none").textContent = node("found").children.length ? "" : t("No round fits.");
    Object.assign(node("older"), { hidden: !more, onclick: () => find(more) });
    node("head").textContent = t("The log's head, to copy and keep elsewhere: {0}", head);
    tell(node("problem"), null);
  } catch (error) {
    tell(node("problem"), said(error.message));
  }
}

form.outcome.append(new Option(t("any"), ""),
  ...["win", "push", "lose", "void", "unsure", "banker"].map((kind) => new Option(outcomeWord(kind), kind)));
form.alert.append(new Option(t("any"), ""), ...Object.entries(ALERTS).map(([kind, title]) => new Option(title, kind)));
for (const [name, value] of new URLSearchParams(location.search)) {
  const field = form.elements.namedItem(name);
  if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
}
form.onchange = () => find();
form.onsubmit = (event) => find(event.preventDefault());
find();
node("tools").hidden = (await role) !== "supervisor";

// A dropped file is handed to the page that makes a case of it.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const [file] = event.dataTransfer.files;
  if (!file || node("tools").hidden) return;
  history.pushState({ file }, "", "case");
  location.reload();
});
