// What a dealer settles in two taps: one to open the question, and one to answer it.
import { button, html, tell } from "./dom.js";
import { hands } from "./round.js";
import { ask } from "./server.js";
import { FACES, faceButton } from "./tiles.js";

const dialog = document.querySelector("#ask");
const refusal = document.querySelector("#refusal");

function put(question, ...answers) {
  document.querySelector("#question").textContent = question;
  document.querySelector("#answers").replaceChildren(...answers);
  tell(refusal, null);
  dialog.showModal();
}

function answer(route, body) {
  return () => ask(route, body).then(() => dialog.close(), (error) => tell(refusal, `Not done: ${error.message}`));
}

function crop(round, { id, face }) {
  return Object.assign(html("img", ""), { src: `api/crops/${id}?round=${round}&seen=${face}`, alt: "" });
}

function askFace(round, seat, tile) {
  const settle = (face) => answer("settle/tile", { round, seat, tile: tile.id, face });
  put(`Which tile is this, at ${seat}?`, crop(round, tile),
    html("div", "faces", ...FACES.map((face) => faceButton(face, settle(face)))),
    button("It is not a tile", settle(null)));
}

function askGroups(round, seat, [first, ...others]) {
  put(`How did ${seat} set these?`, ...others.map((partner) => {
    const groups = [[first, partner], others.filter((tile) => tile !== partner)]
      .map((tiles) => tiles.map(({ face }) => face));
    const choice = button(hands(groups, false), answer("settle/group", { round, seat, tiles: [first.id, partner.id] }));
    return Object.assign(choice, { ariaLabel: groups.map((faces) => faces.join(" ")).join(" / ") });
  }));
}

export function doubtfulTiles(round, { seat, tiles }) {
  const buttons = tiles.map((tile) => {
    const label = tile.face + (tile.status === "sure" ? "" : "?");
    const opener = button([crop(round, tile), label], () => askFace(round, seat, tile));
    return Object.assign(opener, { className: `crop ${tile.status}` });
  });
  const read = tiles.length === 4 && tiles.every(({ face, status }) => status === "sure" && face !== "back");
  return html("div", "actions", ...buttons, read ? button("Choose the groups", () => askGroups(round, seat, tiles)) : "");
}

// For the round with that number, or with null for the next one.
export function askBanker({ areas, piles }, round) {
  const turns = areas.flatMap(({ seat }) => Array.from({ length: piles }, (_, pile) => ({ seat, pile: pile + 1 })));
  put(round ? `Who banks round ${round}?` : "Who banks the next round?", ...turns.map(({ seat, pile }) =>
    button(piles > 1 ? `${seat}, pile ${pile}` : seat, answer("banker", { seat, pile, round }))));
}
