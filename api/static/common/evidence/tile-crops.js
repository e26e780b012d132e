// Each tile enlarged from the picture, beside its reading.
import { html } from "../dom.js";
import { drawTile } from "../game/tiles.js";
import { t } from "../../words/translate.js";

const [WIDTH, HEIGHT, TILE_WIDTH, TILE_LENGTH] = [140, 280, 96, 240];

export async function loadPicture(source) {
  const picture = Object.assign(new Image(), { src: source, alt: "" });
  await picture.decode();
  return picture;
}

// `size` is the frame's own, of which the picture may be a smaller copy.
function crop(picture, size, [a, b, c, d]) {
  const canvas = Object.assign(html("canvas", ""), { width: WIDTH, height: HEIGHT });
  const side = (from, to, length) => [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
  const [across, along] = [side(a, b, TILE_WIDTH), side(a, d, TILE_LENGTH)];
  const unmirrored = Math.sign(across[0] * along[1] - across[1] * along[0]);
  const toFrame = new DOMMatrix([...across.map((step) => step * unmirrored), ...along, (a[0] + c[0]) / 2, (a[1] + c[1]) / 2]);
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.setTransform(toFrame.translate(-WIDTH / 2, -HEIGHT / 2).inverse());
  context.drawImage(picture, 0, 0, ...size);
  return canvas;
}

export function seenTiles(picture, size, tiles) {
  return html("div", "seen", ...tiles.map(({ face, status, corners }) => html("div", status,
    crop(picture, size, corners), drawTile(face), html("span", "", t(face) + (status === "sure" ? "" : "?")))));
}
