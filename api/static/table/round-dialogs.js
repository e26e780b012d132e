// Questions about tiles, the banker and the dice. Most take two taps: one to open, and one to answer.
import { part, put, tap, tapButton } from "../common/dialog.js";
import { button, html } from "../common/dom.js";
import { pageInPlay } from "../common/game/ledger-entry.js";
import { hands, seatTitle } from "../common/game/seat-cards.js";
import { FACES, faceButton } from "../common/game/tiles.js";
import { t } from "../words/translate.js";

function crop(round, { id, face }) {
  return Object.assign(html("img", ""), { src: `api/crops/${id}?round=${round}&seen=${face}`, alt: "" });
}

const faceGrid = (choose) => html("div", "faces", ...FACES.map((face) => faceButton(face, () => choose(face))));

function askFace(round, seat, tile) {
  const settle = (face) => tap("settle/tile", { round, seat, tile: tile.id, face });
  put(t("Which tile is this, at {0}?", seat), crop(round, tile), faceGrid(settle),
    button(t("It is not a tile"), () => settle(null)));
}

function askGroups(round, seat, [first, ...others]) {
  put(t("How did {0} set these?", seat), ...others.map((partner) => {
    const groups = [[first, partner], others.filter((tile) => tile !== partner)]
      .map((tiles) => tiles.map(({ face }) => face));
    const choice = tapButton(hands(groups, false), "settle/group", { round, seat, tiles: [first.id, partner.id] });
    return Object.assign(choice, { ariaLabel: groups.map((faces) => faces.join(" ")).join(" / ") });
  }));
}

export function doubtfulTiles(round, { seat, tiles }) {
  const buttons = tiles.map((tile) => {
    const label = t(tile.face) + (tile.status === "sure" ? "" : "?");
    const opener = button([crop(round, tile), label], () => askFace(round, seat, tile));
    return Object.assign(opener, { className: `crop ${tile.status}` });
  });
  const read = tiles.length === 4 && tiles.every(({ face, status }) => status === "sure" && face !== "back");
  return html("div", "actions", ...buttons, read ? button(t("Choose the groups"), () => askGroups(round, seat, tiles)) : "");
}

export function askHand({ evening }, round, seat) {
  const faces = [];
  const shown = html("div", "entered");
  const groups = () => [faces.slice(0, 2), faces.slice(2)].filter((group) => group.length);
  const enter = button(t("Enter these tiles"), () =>
    tap("hand", { round: Number(round), seat, hands: groups().map((group) => group.join(" ")).join(" / ") }));

  function redraw() {
    shown.replaceChildren(hands(groups(), false));
    enter.disabled = faces.length < evening.tiles_each;
  }

  const grid = faceGrid((face) => faces.length < evening.tiles_each && redraw(faces.push(face)));
  put(t("The tiles of {0} in round {1}, group by group", seat, round), shown, grid,
    html("div", "actions", button(t("Take one back"), () => redraw(faces.pop())), enter));
  redraw();
}

// For the round with that number, or with null for the next one.
export function askBanker({ piles, evening }, round) {
  const taken = ((round && evening.latest) || evening.coming).seats.filter(({ player }) => player);
  const able = taken.filter(({ seat }) => evening.bank !== "house" || seat === evening.house);
  const turns = able.flatMap((seat) => Array.from({ length: piles }, (_, pile) => [seat, pile + 1]));
  const sharers = evening.bank === "offered" ? turns.filter(([{ seat }]) => seat !== evening.house) : [];
  const choice = (coBank) => ([seat, pile]) => {
    const title = coBank ? t("{0} with the house", seatTitle(seat)) : seatTitle(seat);
    return tapButton(piles > 1 ? t("{0}, pile {1}", title, pile) : title,
      "banker", { seat: seat.seat, pile, round, co_bank: coBank });
  };
  put(round ? t("Who banks round {0}?", round) : t("Who banks the next round?"), ...turns.map(choice(false)),
    sharers.length && part(t("Co-bank"), ...sharers.map(choice(true))));
}

export function askDice(state) {
  const { round, seats } = pageInPlay(state);
  const thrown = state.evening.dice_thrown;
  const dice = Array(thrown || 1).fill(null);
  const rows = dice.map((_, die) => {
    const choices = Array.from({ length: thrown ? 6 : seats.length }, (_, less) => button(String(less + 1), () => {
      dice[die] = less + 1;
      choices.forEach((choice, place) => { choice.ariaPressed = String(place === less); });
      if (dice.every(Boolean)) tap("dice", { round: Number(round), dice });
    }));
    return part(thrown ? t("Die {0}", die + 1) : t("The number drawn"), ...choices);
  });
  put(t("The dice for round {0}", round), ...rows);
}
