// The camera's picture, with seats and tiles marked on it.
import { html, svg } from "../dom.js";
import { t } from "../../words/translate.js";

function markSeat({ seat, area }, [width, height]) {
  const points = area.map(([x, y]) => [x * width, y * height]);
  const size = Math.max(width, height) / 60;
  const x = Math.max(Math.min(...points.map((point) => point[0])), 0) + size / 3;
  const y = Math.max(Math.min(...points.map((point) => point[1])) - size / 3, size);
  return svg("g", { class: "area" },
    svg("polygon", { points: points.join(" ") }), svg("text", { x, y, "font-size": size }, seat));
}

export function markTile({ face, corners, status }) {
  const [a, b, c] = corners;
  const [x, y] = [(a[0] + c[0]) / 2, (a[1] + c[1]) / 2];
  const size = Math.hypot(a[0] - b[0], a[1] - b[1]) * 0.5;
  const label = face === "back" ? "" : face + (status === "sure" ? "" : "?");
  return svg("g", { class: `mark ${face === "back" ? "back" : status}` },
    svg("polygon", { points: corners.join(" ") }), svg("text", { x, y, "font-size": size }, label));
}

// Drawn on a canvas: given to an <img>, each frame would stay in the browser's cache all evening.
function decoded(dataAddress) {
  const text = atob(dataAddress.slice(dataAddress.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return createImageBitmap(new Blob([bytes]));
}

export async function showPicture(figure, { picture, size, tiles }, areas = []) {
  const bitmap = await decoded(picture);
  if (!figure.querySelector("canvas")) {
    const view = Object.assign(html("canvas", ""), { role: "img", ariaLabel: t("The table, with each tile marked") });
    figure.replaceChildren(view, svg("svg", {}));
  }
  const [view, overlay] = figure.children;
  if (view.width !== bitmap.width || view.height !== bitmap.height) [view.width, view.height] = [bitmap.width, bitmap.height];
  view.getContext("2d").drawImage(bitmap, 0, 0);
  bitmap.close();
  overlay.setAttribute("viewBox", `0 0 ${size[0]} ${size[1]}`);
  overlay.replaceChildren(...areas.map((area) => markSeat(area, size)), ...tiles.map(markTile));
}
