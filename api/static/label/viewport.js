// The part of a picture that is in sight, with its boxes and pips drawn on it.
import { svg } from "../common/dom.js";
import { cornersOf, pointOf } from "./box-geometry.js";
import { t } from "../words/translate.js";

const SURE = 0.9;
const [LEAST_SPAN_PX, MOST_PICTURES] = [30, 2];

export const imageAddress = ({ number, file }) => `api/dataset/pictures/${number}/image?${file}`;

export class View {
  #image = svg("image", {});
  #marks = svg("g", {});
  #size = [1, 1];
  #window = { x: 0, y: 0, width: 1, height: 1 };

  constructor(node) {
    this.node = node;
    node.append(this.#image, this.#marks);
  }

  get centre() { return { x: this.#window.x + this.#window.width / 2, y: this.#window.y + this.#window.height / 2 }; }
  get pixel() { return 1 / (this.node.getScreenCTM()?.a || 1); } // of the screen, in the picture's

  show(picture, image) {
    this.#size = picture.size;
    this.#image.replaceWith(this.#image = image);
    this.fit();
  }

  static async load(picture) {
    const image = svg("image", { href: imageAddress(picture), width: picture.size[0], height: picture.size[1] });
    await image.decode().catch(() => {}); // a picture whose file is lost can still be discarded
    return image;
  }

  pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.node.getScreenCTM().inverse());
    return { x, y };
  }

  fit() { this.#look({ x: 0, y: 0, width: this.#size[0], height: this.#size[1] }); }
  pan(dx, dy) { this.#look({ ...this.#window, x: this.#window.x - dx, y: this.#window.y - dy }); }

  zoom(times, about = this.centre) {
    const { x, y, width, height } = this.#window;
    const scale = Math.min(Math.max(1 / times, LEAST_SPAN_PX / width), MOST_PICTURES * this.#size[0] / width);
    this.#look({ x: about.x + (x - about.x) * scale, y: about.y + (y - about.y) * scale, width: width * scale, height: height * scale });
  }

  // Only a view that is zoomed in need move.
  follow({ x, y }) {
    if (this.#window.width < this.#size[0]) this.pan(this.centre.x - x, this.centre.y - y);
  }

  #look(window) {
    this.#window = window;
    this.node.setAttribute("viewBox", [window.x, window.y, window.width, window.height].join(" "));
  }

  draw(tiles, faults, chosen, chosenPip) {
    const faulty = new Set(faults.map(({ tile }) => tile));
    const marks = tiles.map((tile, place) => {
      const isDoubtful = faulty.has(place) || (tile.by === "model" && tile.confidence < SURE);
      const kinds = [`by-${tile.by}`, isDoubtful && "doubtful", tile.covered && "covered", place === chosen && "chosen"];
      const pips = tile.pips.map(({ x, y, radius, red }, nth) =>
        svg("circle", { cx: x, cy: y, r: radius, class: `pip ${red ? "red" : ""} ${nth === chosenPip ? "chosen" : ""}` }));
      const words = { back: t("back"), unreadable: "\u2715" }[tile.face] ?? tile.face;
      // The chosen tile's words stand aside, so that its pips can be seen.
      const at = place === chosen ? pointOf(tile, 0, -tile.width) : tile;
      return svg("g", { class: `mark ${kinds.filter(Boolean).join(" ")}` },
        svg("polygon", { points: cornersOf(tile).map(({ x, y }) => [x, y]).join(" ") }), ...pips,
        svg("text", { x: at.x, y: at.y, "font-size": tile.width * 0.42 }, words + (isDoubtful ? "?" : "")));
    });
    const tile = tiles[chosen];
    const handles = tile ? Object.entries({ tail: [-1, 0], head: [1, 0], side: [0, 1] }).map(([handle, [along, across]]) => {
      const { x, y } = pointOf(tile, along * tile.length / 2, across * tile.width / 2);
      return svg("circle", { cx: x, cy: y, r: 5 * this.pixel, class: "handle", "data-handle": handle });
    }) : [];
    this.#marks.replaceChildren(...marks, ...(this.node.dataset.mode === "move" ? handles : []));
  }
}
