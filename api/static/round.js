// A round's verdicts, a card for each seat.
import { html } from "./dom.js";
import { drawTile } from "./tiles.js";

function hands(groups) {
  return html("div", "hands", ...groups.map((faces, index) =>
    html("div", "hand", html("div", "", ...faces.map(drawTile)), groups.length === 1 ? "" : ["high", "low"][index])));
}

function card({ seat, groups, tiles }, badge, lines) {
  const heading = html("h3", "", html("span", "name", seat), html("span", "badge", badge));
  const drawn = groups.length ? hands(groups) : tileList(tiles);
  return html("article", `seat ${badge}`, drawn, html("div", "", heading, ...lines));
}

function doubt({ reason }) {
  return reason ? [html("p", "reason", `Unsure: ${reason}.`)] : [];
}

export function comparisons(seat) {
  const titles = seat.low ? { high: "High", low: "Low" } : { high: "Hand" };
  return Object.entries(seat.high ? titles : {}).map(([hand, title]) =>
    html("p", `why ${seat[hand]}-wins`, html("b", "", title), " ", seat.why[hand]));
}

function playerCard(seat) {
  return card(seat, seat.outcome, [...comparisons(seat), ...doubt(seat)]);
}

export function roundCards({ banker, seats }) {
  return [card(banker, "banker", doubt(banker)), ...seats.map(playerCard)];
}

export function tileList(tiles) {
  return html("div", "loose", ...tiles.map(({ face, status }) =>
    html("div", `hand ${status}`, drawTile(face), face + (status === "sure" ? "" : "?"))));
}
