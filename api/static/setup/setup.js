// Choosing the camera, placing the seats, checking the picture and saving the table.
import { html, svg, tell } from "../common/dom.js";
import { LAYOUTS, middleDiceArea, spotBefore } from "./seat-layouts.js";
import "../common/nav.js";
import { drawOutlines } from "./outline-editor.js";
import { showPicture } from "../common/game/camera-picture.js";
import { ask, offerRules } from "../common/api.js";
import { listen } from "../common/event-stream.js";
import { said, saidEach, t } from "../words/translate.js";

const SAVED_LAYOUT = t("As saved");
const node = (id) => document.getElementById(id);
const figure = document.querySelector(".picture");
const canvas = svg("svg", { class: "editor" });
const form = node("source");
const layouts = new Map(LAYOUTS);
let seats = [];
let corners = null;
let diceArea = null;
let size = null;
let checkedTiles = [];

// Runs a step, and shows why if the server refuses it.
const attempt = (step) => async (event) => {
  event?.preventDefault();
  tell(node("problem"), null);
  try {
    await step();
  } catch (error) {
    tell(node("problem"), said(error.message));
    node("problem").scrollIntoView({ block: "nearest" });
  }
};

function unsaved() {
  node("saved").textContent = "";
}

function redraw() {
  if (size) drawOutlines(canvas, size, { seats, corners, diceArea }, unsaved);
  unsaved();
}

function offerBankers(chosen = node("banker").selectedIndex) {
  node("banker").replaceChildren(...seats.map(({ name }) => new Option(name, name)));
  node("banker").selectedIndex = Math.max(chosen, 0);
}

function useLayout() {
  const layout = layouts.get(node("layout").value);
  seats = structuredClone(layout.seats);
  node("rules").value = layout.rules;
  node("spots").checked = seats.some(({ spot }) => spot);
  node("names").replaceChildren(...seats.map((seat, index) => Object.assign(html("input", ""), {
    value: seat.name,
    size: 6,
    maxLength: 40,
    ariaLabel: t("Name of seat {0}", index + 1),
    oninput({ target }) {
      seat.name = target.value;
      offerBankers();
      redraw();
    },
  })));
  offerBankers(seats.findIndex(({ name }) => name === layout.banker));
  redraw();
}

function showSourceFields() {
  for (const label of form.querySelectorAll("[data-for]")) label.hidden = label.dataset.for !== form.kind.value;
}

function showSource({ source, phone }) {
  const kind = source === "phone" ? source : /^\d*$/.test(source) ? "usb" : source.includes("://") ? "network" : "file";
  form.kind.value = kind;
  if (source && form[kind]) form[kind].value = source;
  form.user.value = form.password.value = "";
  showSourceFields();
  const advice = t("Scan this with a phone on the same network. Its browser will warn of the certificate, which this machine made: go on to the page.");
  node("phone-links").replaceChildren(phone.length ? html("p", "hint", advice) : "", ...phone.map(({ link, qr }) =>
    html("p", "", Object.assign(html("img", ""), { src: qr, alt: t("The link as a QR code") }),
      Object.assign(html("a", "", link), { href: link }))));
}

function isInside([x, y], area) {
  const path = new Path2D(`M ${area.map(([u, v]) => `${u * size[0]} ${v * size[1]}`).join(" L ")} Z`);
  return document.createElement("canvas").getContext("2d").isPointInPath(path, x, y);
}

async function check() {
  node("findings").replaceChildren(html("li", "", t("Checking")));
  const { findings, tiles } = await ask("setup/check", {}).finally(() => node("findings").replaceChildren());
  checkedTiles = tiles;
  const centres = tiles.filter(({ face }) => face !== "back")
    .map(({ corners: [a, , c] }) => [(a[0] + c[0]) / 2, (a[1] + c[1]) / 2]);
  const counts = centres.map((centre) => seats.filter(({ area }) => isInside(centre, area)).length);
  const astray = counts.filter((count) => count !== 1).length;
  if (centres.length) {
    const text = t("{0} face-up tiles lie in no outline, or in two. Move the outlines.", astray);
    findings.push({ ok: !astray, text: astray ? text : t("Every face-up tile lies in one seat's outline.") });
  }
  node("findings").replaceChildren(...findings.map(({ ok, text }) =>
    html("li", ok ? "good" : "poor", html("b", "", ok ? `\u2713 ${t("Good.")} ` : `\u2717 ${t("Change.")} `), saidEach(text))));
  setTimeout(() => { checkedTiles = []; }, 10_000);
}

async function save() {
  const rounded = (area) => area?.map((point) => point.map((share) => Number(share.toFixed(4))));
  const { file } = await ask("setup/table", {
    rules: node("rules").value,
    banker: node("banker").value,
    seats: seats.map(({ name, area, spot }) => ({ name, area: rounded(area), spot: rounded(spot) })),
    corners: rounded(corners),
    dice_area: rounded(diceArea),
  });
  node("saved").replaceChildren(t("Saved to {0}.", file), " ", Object.assign(html("a", "", t("Go to the table")), { href: "./" }));
  node("saved").scrollIntoView({ block: "nearest" });
}

async function showLive(picture) {
  await showPicture(figure, { ...picture, tiles: checkedTiles.length ? checkedTiles : picture.tiles });
  if (canvas.parentNode !== figure) figure.append(canvas);
  if (String(size) !== String(picture.size)) {
    size = picture.size;
    redraw();
  }
}

form.kind.onchange = showSourceFields;
form.onsubmit = attempt(async () => {
  const kind = form.kind.value;
  const login = kind === "network" ? { user: form.user.value, password: form.password.value } : {};
  const source = kind === "phone" ? kind : form[kind].value.trim();
  if (!source) throw new Error(t("Give the source's number, address or path."));
  showSource(await ask("setup/source", { source, ...login }));
  unsaved();
});
node("layout").onchange = useLayout;
node("rules").onchange = node("banker").onchange = unsaved;
node("tilted").onchange = ({ target }) => {
  corners = target.checked ? [[0.06, 0.06], [0.94, 0.06], [0.94, 0.94], [0.06, 0.94]] : null;
  redraw();
};
node("spots").onchange = ({ target }) => {
  for (const seat of seats) seat.spot = target.checked ? spotBefore(seat.area) : null;
  redraw();
};
node("reads-dice").onchange = ({ target }) => {
  diceArea = target.checked ? middleDiceArea() : null;
  redraw();
};
node("check").onclick = attempt(check);
node("save").onclick = attempt(save);
showSourceFields();

attempt(async () => {
  await offerRules(node("rules"));
  const setup = await ask("setup");
  if (setup.table) layouts.set(SAVED_LAYOUT, setup.table);
  node("layout").replaceChildren(...[...layouts.keys()].map((name) => new Option(name, name, false, name === SAVED_LAYOUT)));
  corners = setup.table?.corners ?? null;
  node("tilted").checked = Boolean(corners);
  diceArea = setup.table?.dice_area ?? null;
  node("reads-dice").checked = Boolean(diceArea);
  showSource(setup);
  useLayout();
  node("steps").hidden = false;
})();
listen("dealer", {
  picture: showLive,
  state({ source, status }) {
    if (source !== "none" && status !== "starting" && figure.querySelector("canvas")) return;
    figure.replaceChildren(html("p", "hint", source === "none" ? t("Choose a camera") : t("Waiting for a picture")));
  },
}, (trouble) => {
  node("status").textContent = trouble ?? "";
  figure.classList.toggle("stale", Boolean(trouble));
});
