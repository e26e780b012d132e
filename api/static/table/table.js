// The dealer's page.
import { stayAwake } from "../common/wake-lock.js";
import { tap } from "../common/dialog.js";
import { html, refill, tell } from "../common/dom.js";
import { keepHistory } from "./recent-rounds.js";
import { ledger } from "./money-panel.js";
import { openMenu } from "./menu.js";
import "../common/nav.js";
import { notices } from "./notices.js";
import { pageInPlay } from "../common/game/ledger-entry.js";
import { acceptPhotos } from "./photo-dialog.js";
import { showPicture } from "../common/game/camera-picture.js";
import { askBanker, askDice, doubtfulTiles } from "./round-dialogs.js";
import { bankerLine, dealLine, roundCards, roundTitle } from "../common/game/seat-cards.js";
import { seatStrip } from "./seat-strip.js";
import { speakResults } from "./speech.js";
import { listen } from "../common/event-stream.js";
import { said, t } from "../words/translate.js";

const SOURCES = {
  none: t("No camera"),
  picture: t("A still picture"),
  folder: t("Pictures from a folder"),
  video: t("A recording"),
  camera: t("Live camera"),
  phone: t("Live, from a phone"),
  rendered: t("Demo: rendered rounds, read by the real models"),
};

const node = (selector) => document.querySelector(selector);
const [live, figure, panel] = ["#live", "#live .picture", "#live .round"].map(node);
let state;
const now = () => state;
const isUnrecorded = () => state.evidence?.unrecorded.includes(String(state.round?.round));

function panelContent({ round, evening }) {
  if (round) {
    const cards = roundCards(round, evening.latest, (seat) => doubtfulTiles(round.round, seat));
    return [html("h2", "", roundTitle(state), isUnrecorded() ? html("span", "reason", " ", t("({0})", t("evidence missing"))) : ""), ...cards];
  }
  if (evening) return [html("p", "hint", t("Waiting for tiles to be shown.")),
    html("p", "hint", t("Tap a seat to name its player, and the number beside it to set their stake."))];
  const setUp = Object.assign(html("a", "", t("Set up the table")), { href: "setup" });
  return [html("p", "hint", t("No rounds are judged yet."), " ", setUp)];
}

function showHeader({ source, status, evening }) {
  const page = evening && pageInPlay(state);
  const camera = source === "video" && status === "ended" ? t("A recording, which has ended") : SOURCES[source];
  node("#status").textContent = evening?.coming.dealer ? t("{0}. Dealer: {1}", camera, evening.coming.dealer) : camera;
  tell(node("#name-banker"), page && bankerLine(state, page));
  tell(node("#dice"), page && (dealLine(page) || (evening.dice_unsure ? t("Dice unsure: tap them in") : t("Dice"))));
  tell(node("#undo"), evening?.undo && t("Undo: {0}", said(evening.undo.words)));
}

function show(next) {
  state = next;
  const { round, cleared, holds, evening } = state;
  showHeader(state);
  if (!figure.querySelector("canvas")) {
    const hint = state.source === "none" ? t("Drop a photo of tiles here") : t("Waiting for a picture");
    figure.replaceChildren(html("p", "hint", hint));
  }
  const { coming, latest, paused, checking, check_asked: asked, set_check: check, for_money: forMoney } = evening ?? {};
  const places = [coming, latest].map((page) => [page?.round, page?.void, page?.seats.map((seat) =>
    [seat.seat, seat.player, seat.stakes, seat.ruled && seat.outcome])]);
  const judged = round?.seats.every(({ outcome }) => outcome !== "pending");
  refill(panel, [round, cleared, places[1], !evening, isUnrecorded()], () => panelContent(state));
  refill(node("#seats"), [places, cleared, forMoney], () => (evening ? seatStrip(now) : []));
  refill(node("#alerts"), [state.evidence?.trouble, latest?.round, round?.alerts, holds, paused, checking, asked, check, latest?.sample && [latest.sample, judged, cleared]], () => notices(now));
  refill(node("#ledger"), [cleared, latest?.steps, evening?.balances, evening?.unsettled, evening?.trust], () => (evening ? ledger(state) : []));
  panel.classList.toggle("cleared", cleared);
  speakResults(state);
}

const choosePhoto = acceptPhotos(now);
node("#name-banker").onclick = () => askBanker(state, state.cleared ? null : state.round.round);
node("#dice").onclick = () => askDice(state);
node("#undo").onclick = () => tap("undo", { tap: state.evening.undo.tap });
node("#more").onclick = () => openMenu(state, choosePhoto);
listen("dealer", {
  ...keepHistory(node("#history"), () => state?.evidence !== null),
  state: show,
  picture: (picture) => showPicture(figure, picture, state.areas),
}, (trouble) => {
  tell(node("#alarm"), trouble);
  live.classList.toggle("stale", Boolean(trouble));
});
stayAwake();
