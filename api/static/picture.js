// The camera's picture, with seats and tiles marked on it.
import { html, svg } from "./dom.js";

function markSeat({ seat, area }, [width, height]) {
  const points = area.map(([x, y]) => [x * width, y * height]);
  const size = Math.max(width, height) / 60;
  const x = Math.max(Math.min(...points.map((point) => point[0])), 0) + size / 3;
  const y = Math.max(Math.min(...points.map((point) => point[1])) - size / 3, size);
  return svg("g", { class: "area" },
    svg("polygon", { points: points.join(" ") }), svg("text", { x, y, "font-size": size }, seat));
}

function markTile({ face, corners, status }) {
  const [a, b, c] = corners;
  const [x, y] = [(a[0] + c[0]) / 2, (a[1] + c[1]) / 2];
  const size = Math.hypot(a[0] - b[0], a[1] - b[1]) * 0.5;
  const label = face === "back" ? "" : face + (status === "sure" ? "" : "?");
  return svg("g", { class: `mark ${face === "back" ? "back" : status}` },
    svg("polygon", { points: corners.join(" ") }), svg("text", { x, y, "font-size": size }, label));
}

export function showPicture(figure, { picture, size, tiles }, areas = []) {
  // The image element is kept, so that one frame stays up until the next is decoded.
  if (!figure.querySelector("img")) {
    const image = html("img", "");
    image.alt = "The table, with each tile marked";
    figure.replaceChildren(image, svg("svg", {}));
  }
  const [image, overlay] = figure.children;
  image.src = picture;
  overlay.setAttribute("viewBox", `0 0 ${size[0]} ${size[1]}`);
  overlay.replaceChildren(...areas.map((area) => markSeat(area, size)), ...tiles.map(markTile));
}
