// Choosing the camera, placing the seats, checking the picture and saving the table.
import "../common/nav.js";
import { getJson, loadRuleSets, postJson } from "../common/api.js";
import { find, html, onSubmit, showMessage, svg } from "../common/dom.js";
import { listenToEvents } from "../common/event-stream.js";
import { showPicture, tileCentre } from "../common/game/camera-picture.js";
import { required } from "../common/values.js";
import { errorText, t, translateSentences } from "../words/translate.js";
import { drawOutlines } from "./outline-editor.js";
import { defaultBettingSpot, defaultDiceArea, presetLayouts } from "./seat-layouts.js";
import { showSource, submitSource } from "./source-form.js";

/** @import { CheckReply, DealerState, Finding, SeatOutline, SetupReply } from "../common/types/table.js" */
/** @import { Area, Picture, Point, Sighting, Size } from "../common/types/vision.js" */

const SAVED_LAYOUT = t("As saved");
const CHECK_SHOWN_MS = 10_000;
/** @type {Area} */
const DEFAULT_TABLE_CORNERS = [
  [0.06, 0.06],
  [0.94, 0.06],
  [0.94, 0.94],
  [0.06, 0.94],
];

const figure = find(".picture");
const outlines = svg("svg", { class: "editor" });
const layoutSelect = find("#layout", HTMLSelectElement);
const rulesSelect = find("#rules", HTMLSelectElement);
const bankerSelect = find("#banker", HTMLSelectElement);
const tiltedCheckbox = find("#tilted", HTMLInputElement);
const spotsCheckbox = find("#spots", HTMLInputElement);
const diceCheckbox = find("#reads-dice", HTMLInputElement);
const findingsList = find("#findings");
const savedNote = find("#saved");
const layouts = presetLayouts();

/** @type {{ seats: SeatOutline[], corners: Area | null, diceArea: Area | null }} */
const table = { seats: [], corners: null, diceArea: null };
/** @type {Size | null} */
let frameSize = null;
/**
 * What the last check read. For a while these are marked in place of the live tiles.
 * @type {Sighting[]}
 */
let checkedTiles = [];

/**
 * Runs a step, and shows why if it fails.
 * @param {() => Promise<void>} step
 */
async function runStep(step) {
  const problem = find("#problem");
  showMessage(problem, null);
  try {
    await step();
  } catch (error) {
    showMessage(problem, errorText(error));
    problem.scrollIntoView({ block: "nearest" });
  }
}

function markUnsaved() {
  savedNote.textContent = "";
}

function redraw() {
  if (frameSize) drawOutlines(outlines, frameSize, table, markUnsaved);
  markUnsaved();
}

function offerBankers(chosenIndex = bankerSelect.selectedIndex) {
  bankerSelect.replaceChildren(...table.seats.map(({ name }) => new Option(name, name)));
  bankerSelect.selectedIndex = Math.max(chosenIndex, 0);
}

/**
 * @param {SeatOutline} seat
 * @param {number} index
 */
function seatNameInput(seat, index) {
  const ariaLabel = t("Name of seat {0}", index + 1);
  const input = html("input", { value: seat.name, size: 6, maxLength: 40, ariaLabel });
  input.oninput = () => {
    seat.name = input.value;
    offerBankers();
    redraw();
  };
  return input;
}

function useChosenLayout() {
  const layout = required(layouts.get(layoutSelect.value));
  table.seats = structuredClone(layout.seats);
  rulesSelect.value = layout.rules;
  spotsCheckbox.checked = table.seats.some(({ spot }) => spot);
  find("#names").replaceChildren(...table.seats.map(seatNameInput));
  offerBankers(table.seats.findIndex(({ name }) => name === layout.banker));
  redraw();
}

/**
 * @param {Point} pointPx
 * @param {Area} area
 */
function isInside(pointPx, area) {
  const [width, height] = required(frameSize);
  const cornersPx = area.map(([x, y]) => `${x * width} ${y * height}`);
  const path = new Path2D(`M ${cornersPx.join(" L ")} Z`);
  return required(html("canvas").getContext("2d")).isPointInPath(path, ...pointPx);
}

/**
 * Checks that each face-up tile lies in just one outline. The server knows only the saved ones.
 * @param {Sighting[]} tiles
 * @returns {Finding[]}
 */
function checkOutlines(tiles) {
  const faceUp = tiles.filter(({ face }) => face !== "back");
  if (!faceUp.length) return [];
  const astray = faceUp.filter(({ corners }) => {
    const centre = tileCentre(corners);
    return table.seats.filter(({ area }) => isInside(centre, area)).length !== 1;
  });
  const text = astray.length
    ? t("{0} face-up tiles lie in no outline, or in two. Move the outlines.", astray.length)
    : t("Every face-up tile lies in one seat's outline.");
  return [{ ok: !astray.length, text }];
}

/** @param {Finding} finding */
function findingItem({ ok, text }) {
  const verdict = ok ? `\u2713 ${t("Good.")} ` : `\u2717 ${t("Change.")} `;
  return html("li", ok ? "good" : "poor", html("b", "", verdict), translateSentences(text));
}

async function checkPicture() {
  findingsList.replaceChildren(html("li", "", t("Checking")));
  /** @type {Promise<CheckReply>} */
  const checking = postJson("setup/check", {});
  const { findings, tiles } = await checking.finally(() => findingsList.replaceChildren());
  checkedTiles = tiles;
  findingsList.replaceChildren(...[...findings, ...checkOutlines(tiles)].map(findingItem));
  setTimeout(() => {
    checkedTiles = [];
  }, CHECK_SHOWN_MS);
}

/** @param {Area | null | undefined} area */
function rounded(area) {
  return area?.map((point) => point.map((fraction) => Number(fraction.toFixed(4))));
}

async function saveTable() {
  /** @type {SetupReply} */
  const { file } = await postJson("setup/table", {
    rules: rulesSelect.value,
    banker: bankerSelect.value,
    banker_by: find("#banker-by :checked", HTMLInputElement).value,
    seats: table.seats.map(({ name, area, spot }) => ({
      name,
      area: rounded(area),
      spot: rounded(spot),
    })),
    corners: rounded(table.corners),
    dice_area: rounded(table.diceArea),
  });
  const link = html("a", { href: "./" }, t("Go to the table"));
  savedNote.replaceChildren(t("Saved to {0}.", file), " ", link);
  savedNote.scrollIntoView({ block: "nearest" });
}

async function loadSetup() {
  await loadRuleSets(rulesSelect);
  /** @type {SetupReply} */
  const setup = await getJson("setup");
  if (setup.table) layouts.set(SAVED_LAYOUT, setup.table);
  const options = [...layouts.keys()].map(
    (name) => new Option(name, name, false, name === SAVED_LAYOUT),
  );
  layoutSelect.replaceChildren(...options);
  table.corners = setup.table?.corners ?? null;
  table.diceArea = setup.table?.dice_area ?? null;
  tiltedCheckbox.checked = Boolean(table.corners);
  diceCheckbox.checked = Boolean(table.diceArea);
  if (setup.table) {
    find(`#banker-by [value="${setup.table.banker_by}"]`, HTMLInputElement).checked = true;
  }
  showSource(setup);
  useChosenLayout();
  find("#steps").hidden = false;
}

/** @param {Picture} picture */
async function showLivePicture(picture) {
  const tiles = checkedTiles.length ? checkedTiles : picture.tiles;
  await showPicture(figure, { ...picture, tiles });
  if (outlines.parentNode !== figure) figure.append(outlines);
  if (String(frameSize) !== String(picture.size)) {
    frameSize = picture.size;
    redraw();
  }
}

/** @param {DealerState} state */
function showHintIfNoPicture({ source, status }) {
  if (source !== "none" && status !== "starting" && figure.querySelector("canvas")) return;
  const hint = source === "none" ? t("Choose a camera") : t("Waiting for a picture");
  figure.replaceChildren(html("p", "hint", hint));
}

async function changeSource() {
  await submitSource();
  markUnsaved();
}

onSubmit(find("#source", HTMLFormElement), () => runStep(changeSource));
layoutSelect.onchange = useChosenLayout;
rulesSelect.onchange = markUnsaved;
bankerSelect.onchange = markUnsaved;
find("#banker-by").onchange = markUnsaved;
tiltedCheckbox.onchange = () => {
  table.corners = tiltedCheckbox.checked ? structuredClone(DEFAULT_TABLE_CORNERS) : null;
  redraw();
};
spotsCheckbox.onchange = () => {
  for (const seat of table.seats) {
    seat.spot = spotsCheckbox.checked ? defaultBettingSpot(seat.area) : null;
  }
  redraw();
};
diceCheckbox.onchange = () => {
  table.diceArea = diceCheckbox.checked ? defaultDiceArea() : null;
  redraw();
};
find("#check").onclick = () => runStep(checkPicture);
find("#save").onclick = () => runStep(saveTable);

runStep(loadSetup);
listenToEvents("dealer", { picture: showLivePicture, state: showHintIfNoPicture }, (trouble) => {
  find("#status").textContent = trouble ?? "";
  figure.classList.toggle("stale", Boolean(trouble));
});
