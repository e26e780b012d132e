// Outlines that are dragged over the picture: whole, or by a corner.
import { svg } from "../common/dom.js";
import { t } from "../words/translate.js";

const KEY_STEP = 0.005;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// `shape.area` is in fractions of the frame, and is changed in place.
function outline(canvas, size, shape, kind, onChange) {
  const unit = Math.max(...size) / (kind === "place" ? 110 : 60);
  const polygon = svg("polygon", { tabindex: 0, role: "button", "aria-label": shape.name });
  const label = svg("text", { "font-size": unit * 1.3 }, shape.name);
  const handles = shape.area.map((_, index) =>
    svg("circle", { r: unit * 0.6, tabindex: 0, role: "button", "aria-label": t("{0}, corner {1}", shape.name, index + 1) }));

  function draw() {
    const points = shape.area.map(([x, y]) => [x * size[0], y * size[1]]);
    polygon.setAttribute("points", points.join(" "));
    points.forEach(([x, y], index) => {
      handles[index].setAttribute("cx", x);
      handles[index].setAttribute("cy", y);
    });
    ["x", "y"].forEach((name, axis) =>
      label.setAttribute(name, points.reduce((sum, point) => sum + point[axis], 0) / points.length));
  }

  // No farther than keeps a corner, or the middle of a whole outline, on the picture.
  function move(points, step) {
    step.forEach((wanted, axis) => {
      const middle = points.reduce((sum, point) => sum + point[axis], 0) / points.length;
      const allowed = Math.min(Math.max(middle + wanted, 0), 1) - middle;
      for (const point of points) point[axis] += allowed;
    });
    draw();
    onChange();
  }

  function draggable(node, points) {
    const place = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(canvas.getScreenCTM().inverse());
    let last;
    node.onpointerdown = (event) => {
      node.setPointerCapture(event.pointerId);
      last = place(event);
    };
    node.onpointermove = (event) => {
      if (!node.hasPointerCapture(event.pointerId)) return;
      const now = place(event);
      move(points, [(now.x - last.x) / size[0], (now.y - last.y) / size[1]]);
      last = now;
    };
    node.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      move(points, ARROWS[event.key].map((way) => way * KEY_STEP));
    };
  }

  draggable(polygon, shape.area);
  handles.forEach((handle, index) => draggable(handle, [shape.area[index]]));
  draw();
  return svg("g", { class: kind }, polygon, label, ...handles);
}

export function drawOutlines(canvas, size, { seats, corners, diceArea }, onChange) {
  const shapes = [
    [t("table"), corners, "corners"],
    ...seats.map(({ name, area }) => [name, area, "outline"]),
    ...seats.map(({ name, spot }) => [t("spot of {0}", name), spot, "place"]),
    [t("dice"), diceArea, "place"],
  ].filter(([, area]) => area);
  canvas.setAttribute("viewBox", `0 0 ${size[0]} ${size[1]}`);
  canvas.replaceChildren(...shapes.map(([name, area, kind]) => outline(canvas, size, { name, area }, kind, onChange)));
}
