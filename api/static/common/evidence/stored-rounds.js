// Naming, finding and linking to stored rounds, at a table or at a pit.
import { joinList } from "../../words/translate.js";
import { outcomeWord, seatTitle } from "../game/round-text.js";

/** @import { SeatResult } from "../types/evidence.js" */

const REST_OF_MINUTE_MS = 59_999;

const tableOfPage = new URLSearchParams(location.search).get("table");

/** What a route about this page's table begins with. Only a pit's pages name a table. */
export const TABLE_PREFIX = tableOfPage ? `tables/${encodeURIComponent(tableOfPage)}/` : "";

/**
 * Returns the address of a stored round's page.
 * @param {string} round
 * @param {number} [table] At a pit.
 */
export function roundAddress(round, table) {
  const query = new URLSearchParams({ n: round });
  if (table) query.set("table", String(table));
  return `round?${query}`;
}

/**
 * Lists each seat with its outcome.
 * @param {SeatResult[]} seats
 */
export function resultsText(seats) {
  return joinList(seats.map((seat) => `${seatTitle(seat)} ${outcomeWord(seat.outcome)}`));
}

/**
 * Returns those of a form's fields that are filled in, as a query.
 * @param {HTMLFormElement} form
 */
export function formQuery(form) {
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    if (value) query.append(name, String(value));
  }
  return query;
}

/**
 * Returns a query with `since` and `until` in UTC. A form has them in this device's time, and in
 * whole minutes.
 * @param {URLSearchParams} query
 */
export function withUtcTimes(query) {
  const converted = new URLSearchParams(query);
  for (const [name, addedMs] of Object.entries({ since: 0, until: REST_OF_MINUTE_MS })) {
    const local = query.get(name);
    if (local) converted.set(name, new Date(Date.parse(local) + addedMs).toISOString());
  }
  return converted;
}
