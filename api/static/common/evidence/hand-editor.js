// A seat's tiles, two by two, in which a face or the grouping can be changed.
import { button, html } from "../dom.js";
import { FACES, faceButton } from "../game/tiles.js";
import { t } from "../../words/translate.js";

// `faces` has null for a tile that is not known. `text()` is null until all are.
export function handEditor(seat, faces) {
  const slots = html("div", "slots");
  const choices = html("div", "faces");

  function choose(slot) {
    choices.replaceChildren(...FACES.map((face) => faceButton(face, () => {
      faces[slot] = face;
      redraw();
    })));
  }

  function redraw() {
    choices.replaceChildren();
    slots.replaceChildren(...faces.map((face, slot) => Object.assign(
      face ? faceButton(face, () => choose(slot)) : button("?", () => choose(slot)),
      { className: "face", ariaLabel: t("Tile {0} of {1}: {2}", slot + 1, seat, face ?? "?") })));
    // Three taps go through the three groupings.
    if (faces.length === 4) slots.append(button(t("Group another way"), () => redraw(faces.push(...faces.splice(1, 1)))));
  }

  redraw();
  const groups = () => [faces.slice(0, 2), faces.slice(2)].filter((group) => group.length);
  return {
    node: html("div", "editing", slots, choices),
    text: () => (faces.every(Boolean) ? groups().map((group) => group.join(" ")).join(" / ") : null),
  };
}

// The groups if they are known, or else whatever was read for sure.
export function startingFaces(groups, tiles, tilesEach) {
  const known = groups.length ? groups.flat() : tiles.map(({ face, status }) => (status === "sure" && face !== "back" ? face : null));
  return Array.from({ length: tilesEach }, (_, slot) => known[slot] ?? null);
}
