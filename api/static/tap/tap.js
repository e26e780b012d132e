// A round tapped in by the dealer, where there is no camera. The server does all the judging.
import { html, tell } from "../common/dom.js";
import "../common/nav.js";
import { ask, offerRules } from "../common/api.js";
import { TapSeat } from "./tap-seat.js";
import { CIVIL, FACES, faceButton } from "../common/game/tiles.js";
import { listed, said, t } from "../words/translate.js";

const FIRST_SEATS = 4;

const node = (id) => document.getElementById(id);
const typed = (id) => (node(id).closest("[hidden]") ? null : node(id).value.trim() || null);
const faceButtons = new Map();
const history = [];
let options;
let seats = []; // the banker first
let seen = []; // the shuffle's first pile
let pile = 1;
let current = 0; // the seat that the next tile goes to
let latestRequest = 0;

function change(action) {
  history.push({ faces: seats.map((seat) => [...seat.faces]), seen, pile, current });
  action();
  refresh();
  document.querySelector(".slot.next")?.scrollIntoView({ block: "nearest" });
}

function undo() {
  const last = history.pop();
  ({ seen, pile, current } = last);
  seats.forEach((seat, number) => { seat.faces = last.faces[number] ?? seat.faces.map(() => null); });
  refresh();
}

function addSeat() {
  const number = seats.length;
  const seat = new TapSeat(number, Number(options.tiles_each), {
    edited: judge,
    slotTapped: (slot) => change(() => {
      seat.faces[slot] = null;
      current = number;
    }),
    advise: () => ask("advise", {
      rules: typed("rules"), tiles: seat.faces.join(" "), as: number ? "player" : "banker", seen: seen.join(" "),
    }),
  });
  seats.push(seat);
  node("seats").append(seat.card);
}

function nextSeat() {
  return [...seats.slice(current), ...seats].find((seat) => !seat.isFull);
}

function place(face) {
  const seat = nextSeat();
  seat.faces[seat.faces.indexOf(null)] = face;
  current = seat.number;
}

function clear(nextPile) {
  seen = nextPile > 1 ? seats.flatMap((seat) => seat.faces).filter(Boolean) : [];
  [pile, current] = [nextPile, 0];
  for (const seat of seats) seat.faces.fill(null);
  node("dice").value = "";
}

function refresh() {
  const next = nextSeat();
  const used = [...seen, ...seats.flatMap((seat) => seat.faces)];
  for (const [face, button] of faceButtons) {
    button.disabled = !next || used.filter((each) => each === face).length >= (CIVIL.includes(face) ? 2 : 1);
  }
  for (const seat of seats) seat.showTiles(seat === next);
  const prompt = next ? t("Tap the tiles of {0}, hand by hand.", next.name) : t("Tap a placed tile to take it back.");
  node("next").textContent = options.piles === "1" ? prompt : t("Pile {0}. {1}", pile, prompt);
  node("again").textContent = pile < Number(options.piles) ? t("Second pile") : t("Next round");
  node("shuffle").hidden = options.piles === "1";
  node("add").hidden = seats.length >= Number(options.seats);
  node("undo").disabled = !history.length;
  judge();
}

function showProblem(error) {
  tell(node("problem"), error && said(error.message));
}

function showSettlement({ steps, net }) {
  const totals = Object.entries(net).map(([who, amount]) => `${said(who)} ${amount > 0 ? "+" : ""}${amount}`);
  node("settlement").replaceChildren(
    html("h2", "", t("Settlement")),
    html("ol", "", ...steps.map((step) => html("li", "", said(step)))),
    html("p", "hint", totals.length ? t("Net: {0}", listed(totals)) : t("Nothing is staked.")));
}

async function judge() {
  const request = ++latestRequest;
  const answer = async (route, body) => {
    const answered = await ask(route, { rules: typed("rules"), ...body }).catch((error) => {
      if (request === latestRequest) showProblem(error);
    });
    return request === latestRequest ? answered : null;
  };
  // What was worked out for other stakes must not stay up.
  node("settlement").replaceChildren();
  node("deal").textContent = "";
  node("funds-choice").hidden = typed("bank") === "house";
  showProblem(null);

  const [banker, ...players] = seats;
  const dice = typed("dice") ? [typed("dice")] : [];
  if (dice.length) {
    const plan = await answer("deal", { dice, players: players.length });
    if (plan) node("deal").textContent = plan.steps.map(said).join(" ");
  }
  if (!banker.isFull || !players.some((seat) => seat.isFull)) return;
  const hands = { banker: banker.text, players: players.map((seat) => (seat.isFull ? seat.text : null)) };
  // Verdicts are asked for alone, so that a mistyped stake does not hold them back.
  for (const verdict of (await answer("judge", hands))?.seats ?? []) seats[verdict.seat].showVerdict(verdict);

  const staked = players.filter((seat) => seat.stakes.length);
  if (!staked.length || request !== latestRequest) return;
  const waiting = staked.find((seat) => !seat.isFull);
  if (waiting) {
    node("settlement").append(html("p", "hint", t("The settlement waits for the tiles of {0}.", waiting.name)));
    return;
  }
  const money = { bank: typed("bank"), funds: typed("funds"), limit: typed("limit"), dice };
  const settled = await answer("judge", { ...hands, ...money, stakes: staked.flatMap((seat) => seat.stakes) });
  if (settled) showSettlement(settled.settlement);
}

function setTable(chosen) {
  options = chosen;
  seats = [];
  history.length = 0;
  node("seats").replaceChildren();
  node("bank-choice").hidden = options.bank !== "offered";
  node("bank").value = "house";
  while (seats.length < Math.min(FIRST_SEATS, Number(options.seats))) addSeat();
  clear(1);
  refresh();
}

try {
  const ruleSets = await offerRules(node("rules"));
  for (const face of FACES) faceButtons.set(face, faceButton(face, () => change(() => place(face))));
  node("faces").append(...faceButtons.values());
  node("rules").onchange = () => setTable(ruleSets.get(node("rules").value));
  for (const id of ["bank", "limit", "funds", "dice"]) node(id).oninput = judge;
  node("undo").onclick = undo;
  node("again").onclick = () => change(() => clear((pile % Number(options.piles)) + 1));
  node("shuffle").onclick = () => change(() => clear(1));
  node("add").onclick = () => {
    addSeat();
    refresh();
  };
  node("rules").onchange();
} catch (error) {
  showProblem(error);
}
