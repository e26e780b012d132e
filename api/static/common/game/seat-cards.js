// A round's verdicts, a card for each seat.
import { html } from "../dom.js";
import { seatOn } from "./ledger-entry.js";
import { drawTile } from "./tiles.js";
import { person, said, t } from "../../words/translate.js";

export function hands(groups, titled = groups.length === 2) {
  return html("div", "hands", ...groups.map((faces, index) =>
    html("div", "hand", html("div", "", ...faces.map(drawTile)), titled ? [t("high"), t("low")][index] : "")));
}

export function comparisons(seat) {
  const only = seat.outcome === "pending" ? t("Shown first") : t("Hand");
  const titles = seat.low ? { high: t("High"), low: t("Low") } : { high: only };
  return Object.entries(seat.high ? titles : {}).map(([hand, title]) =>
    html("p", `why ${seat[hand]}-wins`, html("b", "", title), " ", said(seat.why[hand])));
}

export function seatTitle({ seat, player }) {
  return [seat, "house", null, undefined].includes(player) ? seat : t("{0} at {1}", person(player), seat);
}

export function outcomeWord(kind) {
  return {
    banker: t("banker"), pending: t("waiting"), unsure: t("unsure"),
    win: t("win"), push: t("push"), lose: t("lose"), void: t("void"),
  }[kind];
}

function card(seat, seen, page, drawDoubtful) {
  const booked = seatOn(page, seat.seat);
  const isRuled = seen !== "banker" && (booked?.ruled || page?.void);
  const kind = isRuled ? booked.outcome : seen;
  const heading = html("h3", "", html("span", "name", seatTitle(booked ?? seat)), html("span", "badge", outcomeWord(kind)));
  const drawn = seat.tiles && !seat.groups.length && !isRuled ? drawDoubtful(seat) : hands(seat.groups);
  const doubt = seat.reason ? [html("p", "reason", t("Unsure: {0}.", said(seat.reason)))] : [];
  const why = isRuled ? [html("p", "why", t("By the dealer's ruling."))] : [...comparisons(seat), ...doubt];
  return html("article", `seat ${kind}`, drawn, html("div", "", heading, ...why));
}

// `page` is the round's in the book, which has the players' names and any rulings.
export function roundCards({ banker, seats }, page = null, drawDoubtful = ({ tiles }) => tileList(tiles)) {
  const unshown = (page?.seats ?? []).filter(({ seat, ruled }) => ruled && !seats.some((shown) => shown.seat === seat));
  const all = [...seats, ...unshown.filter(({ seat }) => seat !== banker.seat).map(({ seat }) => ({ seat, groups: [] }))];
  return [card(banker, "banker", page, drawDoubtful), ...all.map((seat) => card(seat, seat.outcome, page, drawDoubtful))];
}

export function tileList(tiles) {
  return html("div", "loose", ...tiles.map(({ face, status }) =>
    html("div", `hand ${status}`, drawTile(face), t(face) + (status === "sure" ? "" : "?"))));
}

export function roundTitle({ round, cleared }) {
  return cleared ? t("Round {0} is over", round.round) : t("Round {0}", round.round);
}

export function bankerLine({ banker, pile, piles, cleared, round }, page) {
  const seat = seatTitle(seatOn(page, banker));
  const who = page.co_bank ? t("{0} with the house", seat) : seat;
  const turn = piles > 1 ? t("{0}, pile {1}", who, pile) : who;
  return cleared && round ? t("Next banker: {0}", turn) : t("Banker: {0}", turn);
}

export function dealLine(page) {
  return page.first && t("Dice {0}: deal from {1}", page.dice.join(" "), seatTitle(seatOn(page, page.first)));
}

export function spotPictures(round, seat) {
  return Object.entries({ close: t("At the close of bets"), settlement: t("At settlement") }).map(([at, caption]) => {
    const picture = Object.assign(html("img", ""), { src: `api/spot?${new URLSearchParams({ round, seat, at })}`, alt: "" });
    const figure = html("figure", "spot", picture, html("figcaption", "", caption));
    picture.onerror = () => picture.replaceWith(html("p", "hint", t("No picture is kept.")));
    return figure;
  });
}
