// Mouse and fingers on the picture: drawing, dragging, turning, panning and zooming.
import { closestTo, pointerPosition } from "../common/dom.js";
import {
  boxBetween,
  contains,
  edgePoint,
  moved,
  pictureToBox,
  resized,
  TILE_ASPECT,
} from "./box-geometry.js";
import { NONE } from "./editor.js";

/** @import { Position, TileLabel } from "../common/types/dataset.js" */
/** @import { Editor } from "./editor.js" */

/**
 * @typedef {object} Drag
 * @property {(point: Position, hasMoved: boolean) => void} moveTo Is told if it has moved before.
 * @property {boolean} [isOnNothing] It began outside every tile.
 */

// A pointer that moves less than this has tapped.
const MAX_TAP_SCREEN_PX = 4;
const WHEEL_ZOOM = 1.2;

/**
 * @param {Editor} editor
 * @param {Position} start
 * @returns {Drag}
 */
function drawBox(editor, start) {
  return {
    moveTo(point, hasMoved) {
      const line = boxBetween(start, point);
      const box = { ...line, width: line.length / TILE_ASPECT };
      if (hasMoved) editor.editTile(box, true);
      else editor.addTile(box);
    },
  };
}

/**
 * Drags the pip at `start`, adding one if there is none.
 * @param {Editor} editor
 * @param {TileLabel} tile
 * @param {Position} start
 * @returns {Drag}
 */
function dragPip(editor, tile, start) {
  const index = tile.pips.findIndex(
    ({ x, y, radius }) => Math.hypot(x - start.x, y - start.y) <= radius,
  );
  const isNew = index === NONE;
  if (isNew) editor.addPip(start);
  else editor.select(editor.tileIndex, index);
  return { moveTo: (point, hasMoved) => editor.editPip(point, hasMoved || isNew) };
}

/**
 * @param {Editor} editor
 * @param {TileLabel} tile As it was when the drag began.
 * @param {string} handle "side" sets its width. "head" and "tail" each move that end.
 * @returns {Drag}
 */
function dragHandle(editor, tile, handle) {
  /** @param {Position} point */
  function reshaped(point) {
    if (handle === "head") return boxBetween(edgePoint(tile, -1, 0), point);
    if (handle === "tail") return boxBetween(point, edgePoint(tile, 1, 0));
    const width = 2 * Math.abs(pictureToBox(tile, point).across);
    return resized(tile, 0, width - tile.width);
  }

  return { moveTo: (point, hasMoved) => editor.editTile(reshaped(point), hasMoved) };
}

/**
 * Selects whatever is at a point, and returns what a drag from there does.
 * @param {Editor} editor
 * @param {Position} start
 * @param {string | undefined} handle
 * @returns {Drag}
 */
function beginDrag(editor, start, handle) {
  const { viewport, mode, tile: selected } = editor;
  if (mode === "box") return drawBox(editor, start);

  const isOnSelected = selected && contains(selected, start);
  if (mode === "pips" && isOnSelected) return dragPip(editor, selected, start);
  if (handle && selected) return dragHandle(editor, selected, handle);

  const index = isOnSelected
    ? editor.tileIndex
    : editor.tiles.findLastIndex((tile) => contains(tile, start));
  if (index !== NONE) editor.select(index);
  if (index !== NONE && mode === "move") {
    const tile = editor.tiles[index];
    return {
      moveTo: ({ x, y }, hasMoved) =>
        editor.editTile(moved(tile, x - start.x, y - start.y), hasMoved),
    };
  }
  return {
    moveTo: ({ x, y }) => viewport.pan(x - start.x, y - start.y),
    isOnNothing: index === NONE,
  };
}

/**
 * @param {PointerEvent} one
 * @param {PointerEvent} other
 */
function screenDistance(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}

/**
 * Lets a mouse or fingers work the editor.
 * @param {Editor} editor
 * @param {() => void} onBoxDrawn
 */
export function listenToPointers(editor, onBoxDrawn) {
  const { viewport } = editor;
  const { node } = viewport;
  /**
   * The last event of each pointer that is down.
   * @type {Map<number, PointerEvent>}
   */
  const pointers = new Map();
  /** @type {(Drag & { firstEvent: PointerEvent, hasMoved: boolean }) | null} */
  let drag = null;

  /** @param {PointerEvent} event */
  function press(event) {
    if (event.button !== 0) return;
    node.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    if (pointers.size > 1) {
      drag = null;
      return;
    }
    const handle = closestTo(event, ".handle")?.dataset.handle;
    const begun = beginDrag(editor, pointerPosition(node, event), handle);
    drag = { ...begun, firstEvent: event, hasMoved: false };
  }

  /** @param {PointerEvent} event */
  function move(event) {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    pointers.set(event.pointerId, event);
    const otherFinger = [...pointers.values()].find((each) => each !== event);
    if (otherFinger) {
      const pinch = screenDistance(event, otherFinger) / (screenDistance(before, otherFinger) || 1);
      viewport.zoom(pinch || 1, pointerPosition(node, otherFinger));
    } else if (
      drag &&
      (drag.hasMoved || screenDistance(event, drag.firstEvent) > MAX_TAP_SCREEN_PX)
    ) {
      drag.moveTo(pointerPosition(node, event), drag.hasMoved);
      drag.hasMoved = true;
    }
  }

  /** @param {PointerEvent} event */
  function release(event) {
    pointers.delete(event.pointerId);
    if (drag?.isOnNothing && !drag.hasMoved) editor.select(NONE);
    if (drag?.hasMoved && editor.mode === "box") onBoxDrawn();
    drag = null;
    editor.onChange();
  }

  /** @param {WheelEvent} event */
  function zoomByWheel(event) {
    event.preventDefault();
    viewport.zoom(event.deltaY < 0 ? WHEEL_ZOOM : 1 / WHEEL_ZOOM, pointerPosition(node, event));
    editor.onChange();
  }

  node.onpointerdown = press;
  node.onpointermove = move;
  node.onpointerup = release;
  node.onpointercancel = release;
  node.addEventListener("wheel", zoomByWheel, { passive: false });
}
