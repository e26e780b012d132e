// The geometry of a tile's box: its centre, length, width, and the angle of its length.

export const TILE_LENGTH_WIDTHS = 2.5;
const LEAST_PX = 2;

// From steps along and across the box, counted from its centre, to the picture.
export function pointOf({ x, y, angle }, along, across) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { x: x + along * cos - across * sin, y: y + along * sin + across * cos };
}

export function stepsTo(box, point) {
  const [cos, sin, dx, dy] = [Math.cos(box.angle), Math.sin(box.angle), point.x - box.x, point.y - box.y];
  return [dx * cos + dy * sin, dy * cos - dx * sin];
}

export const cornersOf = (box) => [[-1, -1], [-1, 1], [1, 1], [1, -1]].map(([along, across]) =>
  pointOf(box, along * box.length / 2, across * box.width / 2));

export const holds = (box, point) => stepsTo(box, point).every((step, axis) => Math.abs(step) <= [box.length, box.width][axis] / 2);

export function between(from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  return { x: from.x + dx / 2, y: from.y + dy / 2, length: Math.max(Math.hypot(dx, dy), LEAST_PX), angle: Math.atan2(dy, dx) };
}

export const resized = (tile, along, across) =>
  ({ ...tile, length: Math.max(tile.length + along, LEAST_PX), width: Math.max(tile.width + across, LEAST_PX) });

// Its pips go with it.
export function moved(tile, dx, dy, turn = 0) {
  const box = { ...tile, x: tile.x + dx, y: tile.y + dy, angle: tile.angle + turn };
  return { ...box, pips: tile.pips.map((pip) => ({ ...pip, ...pointOf(box, ...stepsTo(tile, pip)) })) };
}

export const newTile = (box) => ({ face: "unreadable", covered: false, by: "person", confidence: 1, pips: [], ...box });
