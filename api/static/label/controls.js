// The review page's buttons and keys. All that a key does, a finger can do too.
import { button, html } from "../common/dom.js";
import { FACES, faceButton } from "../common/game/tiles.js";
import { t } from "../words/translate.js";

const node = (id) => document.getElementById(id);
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Gives a function that brings the buttons up to date.
export function controls(editor, queue, attempt) {
  const { view } = editor;
  const setFace = (face) => editor.edit(FACES.includes(face) ? { face } : { face, pips: [] });
  const onTile = { needs: () => editor.tile };
  const zoom = (times) => () => view.zoom(times, editor.tile ?? view.centre);
  const groups = {
    steps: [
      [t("Previous"), "a", () => queue.step(-1)],
      [t("Next"), "s", () => queue.step(1)],
      [t("Accept"), "Enter", () => queue.settle("confirmed"), { id: "accept" }],
      [t("Carry to the next frame"), "f", queue.carry, { needs: () => editor.draft.picture.next_frame }],
      [t("Discard"), "x", () => queue.settle("discarded")],
    ],
    tools: [
      [t("Draw"), "d", () => editor.toggleMode("box"), { isOn: () => editor.mode === "box" }],
      [t("Pips"), "p", () => editor.toggleMode("pips"), { isOn: () => editor.mode === "pips" }],
      [t("Ask the model"), "m", () => editor.propose()],
      [t("Undo"), "z", () => editor.draft.undo(), { needs: () => editor.draft.canUndo }],
      [t("Redo"), "y", () => editor.draft.redo(), { needs: () => editor.draft.canRedo }],
      [t("Next tile"), "k", () => editor.step(1)],
      [t("Zoom in"), "+", zoom(1.6)],
      [t("Zoom out"), "-", zoom(1 / 1.6)],
      [t("Fit"), "0", () => view.fit()],
    ],
    "tile-tools": [
      [t("Covered"), "c", () => editor.edit({ covered: !editor.tile.covered }), { ...onTile, isOn: () => editor.tile?.covered }],
      [t("Unreadable"), "u", () => setFace("unreadable"), { ...onTile, isOn: () => editor.tile?.face === "unreadable" }],
      [t("Face down"), "b", () => setFace("back"), { ...onTile, isOn: () => editor.tile?.face === "back" }],
      [t("Red pip"), "r", () => editor.editPip({ red: !editor.pip.red }), { needs: () => editor.pip, isOn: () => editor.pip?.red }],
      [t("Delete"), "Delete", () => editor.remove(), onTile],
    ],
  };
  const keys = new Map(Object.entries({
    j: () => editor.step(-1), n: () => editor.addAtCentre(), "=": zoom(1.6), Backspace: () => editor.remove(),
    "[": () => editor.turn(-2), "]": () => editor.turn(2), "{": () => editor.turn(-15), "}": () => editor.turn(15),
    Escape: () => editor.open(editor.draft),
  }));
  const states = [];
  for (const [id, actions] of Object.entries(groups)) {
    node(id).append(...actions.map(([title, key, act, { id: own, needs = () => true, isOn } = {}]) => {
      const hint = Object.assign(html("kbd", "", key.length > 1 ? key : key.toUpperCase()), { ariaHidden: true });
      const made = Object.assign(button([title, hint], () => attempt(act)), own && { id: own });
      keys.set(key, () => needs() && act());
      states.push(() => Object.assign(made, { disabled: !(editor.draft && needs()) }, isOn && editor.draft && { ariaPressed: Boolean(isOn()) }));
      return made;
    }));
  }
  node("faces").append(...FACES.toSorted().map((face) => {
    const made = faceButton(face, () => setFace(face));
    states.push(() => Object.assign(made, { disabled: !(editor.draft && editor.tile), ariaPressed: Boolean(editor.draft) && editor.tile?.face === face }));
    return made;
  }));

  let half = null; // the first of a face's two digits, and the tile that it is for
  function typeHalf(digit) {
    if (!editor.tile) editor.step(1);
    if (half?.tile !== editor.tile || !half) {
      half = { digit, tile: editor.tile };
      return;
    }
    const face = [half.digit, digit].sort().reverse().join("-");
    half = null;
    if (!FACES.includes(face)) throw new Error(t("A set has no {0}.", face));
    setFace(face);
  }

  addEventListener("keydown", (event) => {
    const typed = event.key.normalize("NFKC");
    const key = typed.length === 1 ? typed.toLowerCase() : typed;
    const isForAControl = event.target.closest("select, dialog") || (key === "Enter" && event.target.closest("button, a"));
    const isTheBrowsers = event.altKey || ((event.ctrlKey || event.metaKey) && !["z", "y"].includes(key));
    // A key held down must not accept pictures that nobody has seen.
    if (!editor.draft || isForAControl || isTheBrowsers || (event.repeat && ["Enter", "x", "f"].includes(key))) return;
    const [dx, dy] = ARROWS[key] ?? [];
    const act = /^[1-6]$/.test(key) ? () => typeHalf(key)
      : dx === undefined ? keys.get(key === "z" && event.shiftKey ? "y" : key)
        : () => (event.shiftKey ? editor.stretch(-dy, dx) : editor.nudge(dx, dy));
    if (!act) return;
    event.preventDefault();
    attempt(act);
  });
  // Or Enter would press the last button again, in place of accepting.
  addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());

  return () => {
    for (const update of states) update();
    if (!editor.draft) return;
    const hints = {
      box: t("Drag along a tile, from end to end."),
      pips: t("Choose a tile. Tap it to add a pip, or drag one."),
      move: editor.tile ? t("Type two digits for its face. Drag an end to turn it.") : t("Tap a tile to correct it, or accept the picture."),
    };
    node("help").textContent = half && half.tile === editor.tile ? `${half.digit}-\u2026` : hints[editor.mode];
  };
}
