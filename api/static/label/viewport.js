// The part of a picture that is in sight, with its boxes and pips drawn on it.
import { svg } from "../common/dom.js";
import { compact } from "../common/values.js";
import { t } from "../words/translate.js";
import { boxToPicture, cornersOf, edgePoint } from "./box-geometry.js";

/** @import { DatasetPicture, LabelFault, Position, TileLabel } from "../common/types/dataset.js" */

// A model's label with less confidence than this is marked as doubtful.
const MIN_CONFIDENCE = 0.9;
// The limits of zooming in and out.
const MIN_VIEW_WIDTH_PX = 30;
const MAX_VIEW_WIDTH_IN_PICTURES = 2;
const HANDLE_RADIUS_SCREEN_PX = 5;

/**
 * Returns the address of a picture's image.
 * @param {DatasetPicture} picture
 */
export function imageAddress({ number, file }) {
  return `api/dataset/pictures/${number}/image?${file}`;
}

/**
 * Loads a picture's image for `Viewport.show`.
 * @param {DatasetPicture} picture
 */
export async function loadSvgImage(picture) {
  const [width, height] = picture.size;
  const image = svg("image", { href: imageAddress(picture), width, height });
  // Browsers give an SVG image `decode()` too, though TypeScript's library does not say so.
  const decodable = /** @type {SVGImageElement & Pick<HTMLImageElement, "decode">} */ (image);
  // A picture whose file is lost can still be discarded.
  await decodable.decode().catch(() => {});
  return image;
}

/** @param {string} face */
function faceText(face) {
  if (face === "back") return t("back");
  return face === "unreadable" ? "\u2715" : face;
}

/**
 * @param {TileLabel} tile
 * @param {{ hasFault: boolean, isSelected: boolean, pipIndex: number }} state
 */
function drawLabel(tile, { hasFault, isSelected, pipIndex }) {
  const isDoubtful = hasFault || (tile.by === "model" && tile.confidence < MIN_CONFIDENCE);
  const classes = compact([
    "mark",
    `by-${tile.by}`,
    isDoubtful && "doubtful",
    tile.covered && "covered",
    isSelected && "chosen",
  ]);
  const points = cornersOf(tile).map(({ x, y }) => `${x},${y}`);
  const pips = tile.pips.map(({ x, y, radius, red }, index) => {
    const pipClasses = compact(["pip", red && "red", index === pipIndex && "chosen"]);
    return svg("circle", { cx: x, cy: y, r: radius, class: pipClasses.join(" ") });
  });
  // The selected tile's text stands aside, so that its pips can be seen.
  const { x, y } = isSelected ? boxToPicture(tile, 0, -tile.width) : tile;
  const text = faceText(tile.face) + (isDoubtful ? "?" : "");
  return svg(
    "g",
    { class: classes.join(" ") },
    svg("polygon", { points: points.join(" ") }),
    ...pips,
    svg("text", { x, y, "font-size": tile.width * 0.42 }, text),
  );
}

/**
 * @param {TileLabel} tile
 * @param {number} radiusPx
 */
function drawHandles(tile, radiusPx) {
  const positions = {
    tail: edgePoint(tile, -1, 0),
    head: edgePoint(tile, 1, 0),
    side: edgePoint(tile, 0, 1),
  };
  return Object.entries(positions).map(([name, { x, y }]) =>
    svg("circle", { cx: x, cy: y, r: radiusPx, class: "handle", "data-handle": name }),
  );
}

/** An SVG that pans and zooms over a picture. Its coordinates are the picture's pixels. */
export class Viewport {
  #image = svg("image");
  #marks = svg("g");
  #pictureSize = [1, 1];
  #viewBox = { x: 0, y: 0, width: 1, height: 1 };

  /** @param {SVGSVGElement} node */
  constructor(node) {
    this.node = node;
    node.append(this.#image, this.#marks);
  }

  get centre() {
    const { x, y, width, height } = this.#viewBox;
    return { x: x + width / 2, y: y + height / 2 };
  }

  /** The size of one of the screen's pixels, in the picture's. */
  get screenPixel() {
    return 1 / (this.node.getScreenCTM()?.a || 1);
  }

  /**
   * Shows the whole of a picture.
   * @param {DatasetPicture} picture
   * @param {SVGImageElement} image
   */
  show(picture, image) {
    this.#pictureSize = picture.size;
    this.#image.replaceWith(image);
    this.#image = image;
    this.fit();
  }

  fit() {
    const [width, height] = this.#pictureSize;
    this.#setViewBox({ x: 0, y: 0, width, height });
  }

  /**
   * Moves the picture under the view.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.#setViewBox({ ...this.#viewBox, x: this.#viewBox.x - dx, y: this.#viewBox.y - dy });
  }

  /**
   * @param {number} factor Above 1 to zoom in.
   * @param {Position} about The point that stays where it is.
   */
  zoom(factor, about = this.centre) {
    const { x, y, width, height } = this.#viewBox;
    const minScale = MIN_VIEW_WIDTH_PX / width;
    const maxScale = (MAX_VIEW_WIDTH_IN_PICTURES * this.#pictureSize[0]) / width;
    const scale = Math.min(Math.max(1 / factor, minScale), maxScale);
    this.#setViewBox({
      x: about.x + (x - about.x) * scale,
      y: about.y + (y - about.y) * scale,
      width: width * scale,
      height: height * scale,
    });
  }

  /**
   * Brings a point to the centre, if the view is zoomed in.
   * @param {Position} point
   */
  centreOn({ x, y }) {
    if (this.#viewBox.width >= this.#pictureSize[0]) return;
    this.pan(this.centre.x - x, this.centre.y - y);
  }

  /**
   * Draws the labels, and the handles of the selected one.
   * @param {TileLabel[]} tiles
   * @param {LabelFault[]} faults
   * @param {number} tileIndex
   * @param {number} pipIndex
   */
  draw(tiles, faults, tileIndex, pipIndex) {
    const faulty = new Set(faults.map(({ tile }) => tile));
    const marks = tiles.map((tile, index) =>
      drawLabel(tile, { hasFault: faulty.has(index), isSelected: index === tileIndex, pipIndex }),
    );
    const selected = tiles[tileIndex];
    const hasHandles = selected && this.node.dataset.mode === "move";
    const handles = hasHandles
      ? drawHandles(selected, HANDLE_RADIUS_SCREEN_PX * this.screenPixel)
      : [];
    this.#marks.replaceChildren(...marks, ...handles);
  }

  /** @param {{ x: number, y: number, width: number, height: number }} box */
  #setViewBox(box) {
    this.#viewBox = box;
    this.node.setAttribute("viewBox", `${box.x} ${box.y} ${box.width} ${box.height}`);
  }
}
