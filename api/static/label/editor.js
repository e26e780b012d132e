// What is chosen on a picture, and each change that can be made to it.
import { TILE_LENGTH_WIDTHS, moved, newTile, resized } from "./box-geometry.js";
import { ask } from "../common/api.js";

const PIP_WIDTHS = 0.16;

export class Editor {
  draft = null;
  chosen = -1;
  chosenPip = -1;

  constructor(view, onChange) { Object.assign(this, { view, onChange }); }

  get tiles() { return this.draft.now.tiles; }
  get tile() { return this.tiles[this.chosen]; }
  get pip() { return this.tile?.pips[this.chosenPip]; }
  get mode() { return this.view.node.dataset.mode; }

  open(draft, chosen = -1) {
    this.draft = draft;
    this.view.node.dataset.mode = "move";
    this.choose(chosen);
  }

  toggleMode(mode) {
    this.view.node.dataset.mode = this.mode === mode ? "move" : mode;
    this.choose(this.chosen);
  }

  choose(place, pip = -1) {
    [this.chosen, this.chosenPip] = [place, pip];
    this.onChange();
  }

  // From none, it begins at the most doubtful tile. Among pips, it steps through those.
  step(by) {
    const next = (at, count) => (at + by + count) % count;
    if (this.mode === "pips" && this.tile?.pips.length) return this.choose(this.chosen, next(this.chosenPip, this.tile.pips.length));
    if (!this.tiles.length) return;
    const confidences = this.tiles.map(({ confidence }) => confidence);
    this.choose(this.tile ? next(this.chosen, this.tiles.length) : confidences.indexOf(Math.min(...confidences)));
    this.view.follow(this.tile);
  }

  edit(changes, continued = false) {
    if (this.tile) this.draft.change({ tiles: this.tiles.with(this.chosen, { ...this.tile, ...changes, by: "person", confidence: 1 }) }, continued);
  }

  editPip(changes, continued = false) {
    if (this.pip) this.edit({ pips: this.tile.pips.with(this.chosenPip, { ...this.pip, ...changes }) }, continued);
  }

  nudge(dx, dy) {
    const step = (this.tile?.width ?? 0) / 25;
    if (this.pip) this.editPip({ x: this.pip.x + dx * step, y: this.pip.y + dy * step });
    else if (this.tile) this.edit(moved(this.tile, dx * step, dy * step));
    else this.view.pan(-dx * 60 * this.view.pixel, -dy * 60 * this.view.pixel);
  }

  stretch(along, across) {
    if (this.tile) this.edit(resized(this.tile, along * this.tile.width / 25, across * this.tile.width / 25));
  }

  turn(degrees) {
    if (this.tile) this.edit(moved(this.tile, 0, 0, degrees * Math.PI / 180));
  }

  addTile(box) {
    this.draft.change({ tiles: [...this.tiles, newTile(box)] });
    this.choose(this.tiles.length - 1);
  }

  // For the keyboard, which cannot point.
  addAtCentre() {
    if (this.mode === "pips" && this.tile) return this.addPip(this.tile);
    const width = this.draft.picture.size[0] / 30;
    const like = this.tile ?? this.tiles[0] ?? { width, length: width * TILE_LENGTH_WIDTHS, angle: Math.PI / 2 };
    this.addTile({ ...this.view.centre, width: like.width, length: like.length, angle: like.angle });
  }

  addPip({ x, y }) {
    this.edit({ pips: [...this.tile.pips, { x, y, radius: this.tile.width * PIP_WIDTHS, red: false }] });
    this.choose(this.chosen, this.tile.pips.length - 1);
  }

  remove() {
    if (this.pip) this.edit({ pips: this.tile.pips.toSpliced(this.chosenPip, 1) });
    else if (this.tile && this.mode !== "pips") this.draft.change({ tiles: this.tiles.toSpliced(this.chosen, 1) });
    this.choose(this.mode === "pips" ? this.chosen : -1);
  }

  // For the chosen box, or else the whole picture. It is dropped if anything was changed meanwhile.
  async propose(continued = false) {
    const { draft, chosen, tile } = this;
    const before = draft.now;
    const { tiles } = await ask(`dataset/pictures/${draft.picture.number}/proposal`, { tile: tile ?? null });
    if (draft.now !== before) return;
    draft.change({ tiles: tile ? before.tiles.with(chosen, { ...tiles[0], covered: tile.covered }) : tiles }, continued);
  }
}
