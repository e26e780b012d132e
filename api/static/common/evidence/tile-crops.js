// Each tile enlarged from the picture, beside its reading.
import { html } from "../dom.js";
import { tileCentre } from "../game/camera-picture.js";
import { drawTile, readingText } from "../game/tiles.js";
import { required } from "../values.js";

/** @import { Point, Sighting, Size } from "../types/vision.js" */

const CROP_PX = { width: 140, height: 280 };
const TILE_IN_CROP_PX = { width: 96, length: 240 };

/**
 * Loads a picture, and waits until it can be drawn.
 * @param {string} address
 */
export async function loadImage(address) {
  const image = html("img", { src: address, alt: "" });
  await image.decode();
  return image;
}

/**
 * Returns how far one pixel of the crop goes in the frame, along one of the tile's edges.
 * @param {Point} from
 * @param {Point} to
 * @param {number} edgeInCropPx
 */
function stepAlong(from, to, edgeInCropPx) {
  return { x: (to[0] - from[0]) / edgeInCropPx, y: (to[1] - from[1]) / edgeInCropPx };
}

/**
 * @param {HTMLImageElement} image
 * @param {Size} frameSize
 * @param {Point[]} corners
 */
function uprightCrop(image, frameSize, corners) {
  const across = stepAlong(corners[0], corners[1], TILE_IN_CROP_PX.width);
  const along = stepAlong(corners[0], corners[3], TILE_IN_CROP_PX.length);
  // The corners may run either way round, and the crop must not be mirrored.
  const flip = Math.sign(across.x * along.y - across.y * along.x);
  const axes = [across.x * flip, across.y * flip, along.x, along.y];
  const centreToFrame = new DOMMatrix([...axes, ...tileCentre(corners)]);
  const cropToFrame = centreToFrame.translate(-CROP_PX.width / 2, -CROP_PX.height / 2);

  const canvas = html("canvas", CROP_PX);
  const context = required(canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.setTransform(cropToFrame.inverse());
  context.drawImage(image, 0, 0, ...frameSize);
  return canvas;
}

/**
 * Builds a row of tiles, each cut from the picture and shown beside what it was read as.
 * @param {HTMLImageElement} image
 * @param {Size} frameSize The frame's own, of which the image may be a smaller copy.
 * @param {Sighting[]} tiles
 */
export function tileCrops(image, frameSize, tiles) {
  const crops = tiles.map((tile) =>
    html(
      "div",
      tile.status,
      uprightCrop(image, frameSize, tile.corners),
      drawTile(tile.face),
      html("span", "", readingText(tile)),
    ),
  );
  return html("div", "seen", ...crops);
}
