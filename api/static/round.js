// A round's verdicts, a card for each seat.
import { html } from "./dom.js";
import { drawTile } from "./tiles.js";

export function hands(groups, titled = groups.length === 2) {
  return html("div", "hands", ...groups.map((faces, index) =>
    html("div", "hand", html("div", "", ...faces.map(drawTile)), titled ? ["high", "low"][index] : "")));
}

export function comparisons(seat) {
  const only = seat.outcome === "pending" ? "Shown first" : "Hand";
  const titles = seat.low ? { high: "High", low: "Low" } : { high: only };
  return Object.entries(seat.high ? titles : {}).map(([hand, title]) =>
    html("p", `why ${seat[hand]}-wins`, html("b", "", title), " ", seat.why[hand]));
}

function card(seat, kind, drawDoubtful) {
  const badge = html("span", "badge", kind === "pending" ? "waiting" : kind);
  const heading = html("h3", "", html("span", "name", seat.seat), badge);
  const drawn = seat.tiles && !seat.groups.length ? drawDoubtful(seat) : hands(seat.groups);
  const doubt = seat.reason ? [html("p", "reason", `Unsure: ${seat.reason}.`)] : [];
  return html("article", `seat ${kind}`, drawn, html("div", "", heading, ...comparisons(seat), ...doubt));
}

export function roundCards({ banker, seats }, drawDoubtful = ({ tiles }) => tileList(tiles)) {
  return [card(banker, "banker", drawDoubtful), ...seats.map((seat) => card(seat, seat.outcome, drawDoubtful))];
}

export function tileList(tiles) {
  return html("div", "loose", ...tiles.map(({ face, status }) =>
    html("div", `hand ${status}`, drawTile(face), face + (status === "sure" ? "" : "?"))));
}

export function bankerLine({ banker, pile, piles, cleared, round }) {
  return `${cleared && round ? "Next banker" : "Banker"}: ${banker}${piles > 1 ? `, pile ${pile}` : ""}`;
}
