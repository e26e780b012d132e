// A face, drawn as a tile.
import { button, svg } from "../dom.js";

export const CIVIL = "6-6 1-1 4-4 3-1 5-5 3-3 2-2 6-5 6-4 6-1 5-1".split(" ");
export const FACES = [...CIVIL, ..."6-3 5-4 6-2 5-3 5-2 4-3 4-2 4-1 3-2 2-1".split(" ")];

// Each half's pips as [column, row], with rows counted from the tile's end.
const HALVES = {
  1: [[0, 0.2]],
  2: [[-1, 0], [1, 0]],
  3: [[-1, 0], [0, 0.95], [1, 1.9]],
  4: [[-1, 0], [1, 0], [-1, 1], [1, 1]],
  5: [[-1, 0], [1, 0], [0, 0.95], [-1, 1.9], [1, 1.9]],
  6: [[-1, 0], [1, 0], [-1, 1], [1, 1], [-1, 2], [1, 2]],
};
const CROSS_ENDS = [[[0, 0], [0, 1.25], [-1, 2.5]], [[0, 0], [0, 1.25], [1, 2.5]]];
const EVEN_FOUR = [[-1, 0], [1, 0], [-1, 1.67], [1, 1.67]];

function halfPips(face, count, end) {
  if (face === "3-3") return CROSS_ENDS[end];
  return face === "4-4" ? EVEN_FOUR : HALVES[count];
}

export function drawTile(face) {
  const pips = face === "back" ? [] : face.split("-").flatMap((count, end) =>
    halfPips(face, count, end).map(([column, row]) => {
      const red = face === "6-6" ? column === (end ? 1 : -1) : count === "1" || count === "4";
      return svg("circle", {
        cx: 20 + column * 8.5,
        cy: end ? 88 - row * 15.2 : 12 + row * 15.2,
        r: 6.5,
        class: red ? "red" : "white",
      });
    }));
  return svg("svg", { viewBox: "0 0 40 100", class: "tile", role: "img", "aria-label": face },
    svg("title", {}, face), svg("rect", { x: 0.5, y: 0.5, width: 39, height: 99, rx: 4 }), ...pips);
}

export function faceButton(face, onClick) {
  return Object.assign(button([drawTile(face), face], onClick), { className: "face", ariaLabel: face });
}
