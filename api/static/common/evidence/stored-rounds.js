// Naming and linking to stored rounds, at a table or at a pit.
import { outcomeWord, seatTitle } from "../game/seat-cards.js";
import { listed, t } from "../../words/translate.js";

export const ALERTS = {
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

// A pit's pages say which table they are about.
const table = new URLSearchParams(location.search).get("table");
export const tableRoute = table ? `tables/${encodeURIComponent(table)}/` : "";

export const roundLink = (round, at) => `round?${new URLSearchParams({ n: round, ...(at && { table: at }) })}`;

export const resultsText = (seats) => listed(seats.map((seat) => `${seatTitle(seat)} ${outcomeWord(seat.outcome)}`));

// A form's fields are in this device's time, and name whole minutes.
export function inServersTime(query) {
  for (const [name, more] of [["since", 0], ["until", 59_999]]) {
    if (query.has(name)) query.set(name, new Date(Date.parse(query.get(name)) + more).toISOString());
  }
  return query;
}
