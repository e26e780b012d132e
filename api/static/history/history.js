// Finding a stored round.
import { getJson } from "../common/api.js";
import { find, html, onFilesDropped, onSubmit, showMessage } from "../common/dom.js";
import {
  formQuery,
  resultsText,
  roundAddress,
  withUtcTimes,
} from "../common/evidence/stored-rounds.js";
import { outcomeWord, seatTitle } from "../common/game/round-text.js";
import { isPit, isSupervisor } from "../common/nav.js";
import { errorText, joinList, language, t } from "../words/translate.js";

/** @import { FoundRound, SearchReply } from "../common/types/evidence.js" */
/** @import { AlertKind, SeatStatus } from "../common/types/ledger.js" */
/** @import { Overview } from "../common/types/pit.js" */

/** @type {SeatStatus[]} */
const OUTCOMES = ["win", "push", "lose", "void", "unsure", "banker"];

/** @type {Record<AlertKind | "*", string>} */
const ALERT_NAMES = {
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

const MARK_NAMES = {
  disputed: t("was disputed"),
  corrected: t("corrected"),
  unrecorded: t("evidence missing"),
};

const form = find("#search", HTMLFormElement);
const results = find("#found");
const olderButton = find("#older");
const tools = find("#tools");
let latestRequest = 0;

/** @param {FoundRound} round */
function notesText({ alerts, marks, held }) {
  const alertNames = [...new Set(alerts)].map((kind) => ALERT_NAMES[kind]);
  const markNames = marks.map((mark) =>
    held && mark === "disputed" ? t("dispute open") : MARK_NAMES[mark],
  );
  return joinList([...alertNames, ...markNames]);
}

/** @param {FoundRound} found */
function roundItem(found) {
  const link = html(
    "a",
    { href: roundAddress(found.round, found.table) },
    html("b", "", joinList([found.table_name, t("Round {0}", found.round)])),
    html("span", "hint", new Date(found.time).toLocaleString(language)),
    html("span", "", t("Banker: {0}", seatTitle(found.banker))),
    html("span", "", resultsText(found.seats)),
    html("em", "", notesText(found)),
  );
  return html("li", "", link);
}

/**
 * Lists the rounds that fit the form.
 * @param {SearchReply["more"]} before If given, older rounds are added to those listed.
 */
async function search(before = null) {
  const thisRequest = ++latestRequest;
  const typed = formQuery(form);
  history.replaceState(null, "", `?${typed}`);
  const query = withUtcTimes(typed);
  if (before) query.set("before", String(before));
  try {
    /** @type {SearchReply} */
    const { rounds, more, head } = await getJson(`rounds?${query}`);
    if (thisRequest !== latestRequest) return;
    if (!before) results.replaceChildren();
    results.append(...rounds.map(roundItem));
    find("#none").textContent = results.children.length ? "" : t("No round fits.");
    olderButton.hidden = !more;
    olderButton.onclick = () => search(more);
    showMessage(find("#head"), head && t("The log's head, to copy and keep elsewhere: {0}", head));
    showMessage(find("#problem"), null);
  } catch (error) {
    showMessage(find("#problem"), errorText(error));
  }
}

/**
 * @param {string} name
 * @param {HTMLOptionElement[]} options
 */
function fillFilter(name, options) {
  find(`#search [name=${name}]`).append(new Option(t("any"), ""), ...options);
}

async function offerTables() {
  /** @type {Promise<Overview>} */
  const overview = getJson("tables");
  const { tables } = await overview.catch(() => ({ tables: [] }));
  fillFilter(
    "table",
    tables.map(({ table, name }) => new Option(name, String(table))),
  );
  find("#table-choice").hidden = false;
}

function fillFormFromAddress() {
  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = form.elements.namedItem(name);
    if (field instanceof HTMLInputElement && field.type === "checkbox") {
      field.checked = Boolean(value);
    } else if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement) {
      field.value = value;
    }
  }
}

/**
 * Hands a file to the page that makes a case of it.
 * @param {File[]} files
 */
function openAsCase([file]) {
  if (!file || tools.hidden) return;
  history.pushState({ file }, "", "case");
  location.reload();
}

fillFilter(
  "outcome",
  OUTCOMES.map((outcome) => new Option(outcomeWord(outcome), outcome)),
);
fillFilter(
  "alert",
  Object.entries(ALERT_NAMES).map(([kind, name]) => new Option(name, kind)),
);
if (await isPit()) await offerTables();
fillFormFromAddress();
form.onchange = () => search();
onSubmit(form, search);
search();
tools.hidden = !(await isSupervisor()) || (await isPit());
onFilesDropped(openAsCase);
