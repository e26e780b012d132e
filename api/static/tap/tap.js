// A round tapped in by the dealer, where there is no camera. The server does all the judging.
import "../common/nav.js";
import { loadRuleSets, postJson } from "../common/api.js";
import { find, html, showMessage } from "../common/dom.js";
import { CIVIL_FACES, FACES, faceButton } from "../common/game/tiles.js";
import { compact, required } from "../common/values.js";
import { errorText, joinList, t, translateMessage } from "../words/translate.js";
import { TapSeat } from "./tap-seat.js";

/** @import { DealReply, JudgeReply, RuleOptions, Settlement } from "../common/types/rules.js" */
/** @import { Face } from "../common/types/vision.js" */

/**
 * @typedef {object} UndoStep
 * @property {(Face | null)[][]} faces By seat.
 * @property {Face[]} firstPileFaces
 * @property {number} pile
 * @property {number} currentSeat
 */

const STARTING_SEATS = 4;

const rulesSelect = find("#rules", HTMLSelectElement);
const bankSelect = find("#bank", HTMLSelectElement);
const limitInput = find("#limit", HTMLInputElement);
const fundsInput = find("#funds", HTMLInputElement);
const diceInput = find("#dice", HTMLInputElement);
const undoButton = find("#undo", HTMLButtonElement);
const settlementPanel = find("#settlement");
const faceButtons = new Map(
  FACES.map((face) => [face, faceButton(face, () => undoable(() => placeTile(face)))]),
);

/** @type {RuleOptions} */
let options;
/**
 * The banker first.
 * @type {TapSeat[]}
 */
let seats = [];
/**
 * What the first pile showed, while the second is played.
 * @type {Face[]}
 */
let firstPileFaces = [];
/** @type {UndoStep[]} */
let undoStack = [];
let pile = 1;
// The next tile goes to this seat, or to the first after it that has room.
let currentSeat = 0;
let latestRequest = 0;

/**
 * Returns what a field holds, or null if it is empty or hidden.
 * @param {HTMLInputElement | HTMLSelectElement} field
 */
function fieldValue(field) {
  if (field.closest("[hidden]")) return null;
  return field.value.trim() || null;
}

/**
 * Makes a change that Undo can take back.
 * @param {() => void} change
 */
function undoable(change) {
  const faces = seats.map((seat) => [...seat.faces]);
  undoStack.push({ faces, firstPileFaces, pile, currentSeat });
  change();
  redraw();
  document.querySelector(".slot.next")?.scrollIntoView({ block: "nearest" });
}

function undo() {
  const before = required(undoStack.pop());
  ({ firstPileFaces, pile, currentSeat } = before);
  for (const seat of seats) {
    // A seat that has been added since is emptied.
    seat.faces = before.faces[seat.number] ?? seat.faces.map(() => null);
  }
  redraw();
}

function addSeat() {
  const number = seats.length;
  /** @type {TapSeat} */
  const seat = new TapSeat(number, Number(options.tiles_each), {
    onStakeEdited: judge,
    onSlotTapped: (slot) =>
      undoable(() => {
        seat.faces[slot] = null;
        currentSeat = number;
      }),
    fetchAdvice: () =>
      postJson("advise", {
        rules: fieldValue(rulesSelect),
        tiles: seat.faces.join(" "),
        as: seat.isBanker ? "banker" : "player",
        seen: firstPileFaces.join(" "),
      }),
  });
  seats.push(seat);
  find("#seats").append(seat.card);
}

function nextSeat() {
  return [...seats.slice(currentSeat), ...seats].find((seat) => !seat.isFull);
}

function placedFaces() {
  return compact(seats.flatMap((seat) => seat.faces));
}

/** @param {Face} face */
function placeTile(face) {
  const seat = required(nextSeat());
  seat.faces[seat.faces.indexOf(null)] = face;
  currentSeat = seat.number;
}

/** @param {number} nextPile */
function startPile(nextPile) {
  firstPileFaces = nextPile > 1 ? placedFaces() : [];
  pile = nextPile;
  currentSeat = 0;
  for (const seat of seats) {
    seat.faces.fill(null);
  }
  diceInput.value = "";
}

function redraw() {
  const next = nextSeat();
  const used = [...firstPileFaces, ...placedFaces()];
  for (const [face, button] of faceButtons) {
    const inSet = CIVIL_FACES.includes(face) ? 2 : 1;
    button.disabled = !next || used.filter((each) => each === face).length >= inSet;
  }
  for (const seat of seats) {
    seat.showTiles(seat === next);
  }

  const piles = Number(options.piles);
  const prompt = next
    ? t("Tap the tiles of {0}, hand by hand.", next.name)
    : t("Tap a placed tile to take it back.");
  find("#next").textContent = piles === 1 ? prompt : t("Pile {0}. {1}", pile, prompt);
  find("#again").textContent = pile < piles ? t("Second pile") : t("Next round");
  find("#shuffle").hidden = piles === 1;
  find("#add").hidden = seats.length >= Number(options.seats);
  undoButton.disabled = !undoStack.length;
  judge();
}

/** @param {unknown} error */
function showError(error) {
  showMessage(find("#problem"), errorText(error));
}

/** @param {Settlement} settlement */
function showSettlement({ steps, net }) {
  const totals = Object.entries(net).map(([who, amount]) => {
    const sign = Number(amount) > 0 ? "+" : "";
    return `${translateMessage(who)} ${sign}${amount}`;
  });
  settlementPanel.replaceChildren(
    html("h2", "", t("Settlement")),
    html("ol", "", ...steps.map((step) => html("li", "", translateMessage(step)))),
    html("p", "hint", totals.length ? t("Net: {0}", joinList(totals)) : t("Nothing is staked.")),
  );
}

/**
 * Asks the server under the chosen rules. Returns null if it refuses, or if the page has changed.
 * @template Reply
 * @param {number} thisRequest
 * @param {string} route
 * @param {object} body
 * @returns {Promise<Reply | null>}
 */
async function askUnderRules(thisRequest, route, body) {
  try {
    /** @type {Reply} */
    const reply = await postJson(route, { rules: fieldValue(rulesSelect), ...body });
    return thisRequest === latestRequest ? reply : null;
  } catch (error) {
    if (thisRequest === latestRequest) showError(error);
    return null;
  }
}

/** Shows the deal, the verdicts and the settlement, as far as what has been given allows. */
async function judge() {
  const thisRequest = ++latestRequest;
  // What was worked out for other stakes must not stay up.
  settlementPanel.replaceChildren();
  find("#deal").textContent = "";
  find("#funds-choice").hidden = fieldValue(bankSelect) === "house";
  showMessage(find("#problem"), null);

  const [banker, ...players] = seats;
  const dice = compact([fieldValue(diceInput)]);
  if (dice.length) {
    /** @type {DealReply | null} */
    const plan = await askUnderRules(thisRequest, "deal", { dice, players: players.length });
    if (plan) find("#deal").textContent = plan.steps.map(translateMessage).join(" ");
  }

  if (!banker.isFull || !players.some((seat) => seat.isFull)) return;
  const hands = { banker: banker.hands, players: players.map((seat) => seat.hands) };
  // Verdicts are asked for alone, so that a mistyped stake does not hold them back.
  /** @type {JudgeReply | null} */
  const judged = await askUnderRules(thisRequest, "judge", hands);
  for (const verdict of judged?.seats ?? []) {
    seats[verdict.seat].showVerdict(verdict);
  }

  const staked = players.filter((seat) => seat.stakes.length);
  if (!staked.length || thisRequest !== latestRequest) return;
  const unfinished = staked.find((seat) => !seat.isFull);
  if (unfinished) {
    const hint = t("The settlement waits for the tiles of {0}.", unfinished.name);
    settlementPanel.append(html("p", "hint", hint));
    return;
  }
  /** @type {JudgeReply | null} */
  const settled = await askUnderRules(thisRequest, "judge", {
    ...hands,
    bank: fieldValue(bankSelect),
    funds: fieldValue(fundsInput),
    limit: fieldValue(limitInput),
    dice,
    stakes: staked.flatMap((seat) => seat.stakes),
  });
  if (settled?.settlement) showSettlement(settled.settlement);
}

/** @param {RuleOptions} chosen */
function resetTable(chosen) {
  options = chosen;
  seats = [];
  undoStack = [];
  find("#seats").replaceChildren();
  find("#bank-choice").hidden = options.bank !== "offered";
  bankSelect.value = "house";
  while (seats.length < Math.min(STARTING_SEATS, Number(options.seats))) addSeat();
  startPile(1);
  redraw();
}

async function start() {
  const ruleSets = await loadRuleSets(rulesSelect);
  const useChosenRules = () => resetTable(required(ruleSets.get(rulesSelect.value)));
  find("#faces").append(...faceButtons.values());
  rulesSelect.onchange = useChosenRules;
  for (const field of [bankSelect, limitInput, fundsInput, diceInput]) {
    field.oninput = judge;
  }
  undoButton.onclick = undo;
  find("#again").onclick = () => undoable(() => startPile((pile % Number(options.piles)) + 1));
  find("#shuffle").onclick = () => undoable(() => startPile(1));
  find("#add").onclick = () => {
    addSeat();
    redraw();
  };
  useChosenRules();
}

start().catch(showError);
