// A round's verdicts, a card for each seat.
import { html } from "./dom.js";
import { drawTile } from "./tiles.js";

function hands(groups) {
  return html("div", "hands", ...groups.map((faces, index) =>
    html("div", "hand", html("div", "", ...faces.map(drawTile)), index ? "low" : "high")));
}

function card({ seat, groups, tiles }, badge, lines) {
  const heading = html("h3", "", html("span", "name", seat), html("span", "badge", badge));
  const drawn = groups.length ? hands(groups) : tileList(tiles);
  return html("article", `seat ${badge}`, drawn, html("div", "", heading, ...lines));
}

function doubt({ reason }) {
  return reason ? [html("p", "reason", `Unsure: ${reason}.`)] : [];
}

function playerCard(seat) {
  const comparisons = seat.why ? [["high", "High"], ["low", "Low"]] : [];
  const lines = comparisons.map(([hand, title]) =>
    html("p", `why ${seat[hand]}-wins`, html("b", "", title), " ", seat.why[hand]));
  return card(seat, seat.outcome, [...lines, ...doubt(seat)]);
}

export function roundCards({ banker, seats }) {
  return [card(banker, "banker", doubt(banker)), ...seats.map(playerCard)];
}

export function tileList(tiles) {
  return html("div", "loose", ...tiles.map(({ face, status }) =>
    html("div", `hand ${status}`, drawTile(face), face + (status === "sure" ? "" : "?"))));
}
