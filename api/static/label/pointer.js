// Mouse and fingers on the picture: drawing, dragging, turning, panning and zooming.
import { TILE_LENGTH_WIDTHS, between, holds, moved, pointOf, resized, stepsTo } from "./box-geometry.js";

const TAP_PX = 4;

// What a drag from this point does. It is given the pointer's place, and whether it has moved before.
function dragFrom(editor, start, handle) {
  const { view, mode } = editor;
  const under = editor.tile && holds(editor.tile, start) ? editor.chosen : editor.tiles.findLastIndex((tile) => holds(tile, start));
  if (mode === "box") {
    return (point, continued) => {
      const box = between(start, point);
      const width = box.length / TILE_LENGTH_WIDTHS;
      if (continued) editor.edit({ ...box, width }, true);
      else editor.addTile({ ...box, width });
    };
  }
  if (mode === "pips" && under >= 0 && under === editor.chosen) {
    const pip = editor.tile.pips.findIndex(({ x, y, radius }) => Math.hypot(x - start.x, y - start.y) <= radius);
    if (pip < 0) editor.addPip(start);
    else editor.choose(under, pip);
    return (point, continued) => editor.editPip(point, continued || pip < 0);
  }
  if (!handle && under >= 0) editor.choose(under);
  const { tile } = editor;
  if (handle === "side") return (point, continued) => editor.edit(resized(tile, 0, 2 * Math.abs(stepsTo(tile, point)[1]) - tile.width), continued);
  if (handle) {
    const fixed = pointOf(tile, (handle === "head" ? -1 : 1) * tile.length / 2, 0);
    return (point, continued) => editor.edit(handle === "head" ? between(fixed, point) : between(point, fixed), continued);
  }
  if (under >= 0 && mode === "move") return (point, continued) => editor.edit(moved(tile, point.x - start.x, point.y - start.y), continued);
  return Object.assign((point) => view.pan(point.x - start.x, point.y - start.y), { isOnNothing: under < 0 });
}

export function listenToPointers(editor, onDrawn) {
  const { view } = editor;
  const fingers = new Map();
  const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
  let drag = null;

  view.node.onpointerdown = (event) => {
    if (event.button) return;
    view.node.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
    drag = fingers.size > 1 ? null : { from: event, hasMoved: false, to: dragFrom(editor, view.pointAt(event), event.target.dataset.handle) };
  };
  view.node.onpointermove = (event) => {
    const before = fingers.get(event.pointerId);
    if (!before) return;
    fingers.set(event.pointerId, event);
    const other = [...fingers.values()].find((each) => each !== event);
    if (other) {
      view.zoom(apart(event, other) / (apart(before, other) || 1) || 1, view.pointAt(other));
    } else if (drag && (drag.hasMoved || apart(event, drag.from) > TAP_PX)) {
      drag.to(view.pointAt(event), drag.hasMoved);
      drag.hasMoved = true;
    }
  };
  view.node.onpointerup = view.node.onpointercancel = (event) => {
    fingers.delete(event.pointerId);
    if (drag?.to.isOnNothing && !drag.hasMoved) editor.choose(-1);
    if (drag?.hasMoved && editor.mode === "box") onDrawn();
    drag = null;
    editor.onChange();
  };
  view.node.addEventListener("wheel", (event) => {
    event.preventDefault();
    view.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, view.pointAt(event));
    editor.onChange();
  }, { passive: false });
}
