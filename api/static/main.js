// The dealer's page.
import { stayAwake } from "./awake.js";
import { button, html, refill, tell } from "./dom.js";
import { keepHistory } from "./history.js";
import "./nav.js";
import { acceptPhotos } from "./photo.js";
import { showPicture } from "./picture.js";
import { askBanker, doubtfulTiles } from "./questions.js";
import { bankerLine, roundCards } from "./round.js";
import { ask } from "./server.js";
import { listen } from "./stream.js";

const SOURCES = {
  none: "No camera",
  picture: "A still picture",
  folder: "Pictures from a folder",
  video: "A recording",
  camera: "Live camera",
  phone: "Live, from a phone",
  rendered: "Demo: rendered rounds, read by the real models",
};

const node = (selector) => document.querySelector(selector);
const [live, figure, panel] = ["#live", "#live .picture", "#live .round"].map(node);
let state;

function panelContent({ areas, round, cleared }) {
  if (round) {
    const title = `Round ${round.round}${cleared ? " is over" : ""}`;
    return [html("h2", "", title), ...roundCards(round, (seat) => doubtfulTiles(round.round, seat))];
  }
  if (areas.length) return [html("p", "hint", "Waiting for tiles to be shown.")];
  const setUp = Object.assign(html("a", "", "Set up the table"), { href: "setup" });
  return [html("p", "hint", setUp, " to have its rounds judged.")];
}

function alertRow({ kind, seats, text }, round) {
  const remedy = {
    banker: button("Name the banker", () => askBanker(state, round)),
    camera_moved: button("They still fit", () => ask("seats-fit", {})),
  };
  const where = seats.length ? ` at ${seats.join(" and ")}` : "";
  return html("p", "alert", `\u26a0 Alert${where}: ${text}.`, remedy[kind] ?? "");
}

function alertRows({ round, holds }) {
  const own = round?.alerts ?? [];
  const coming = holds.filter((hold) => !own.some(({ kind }) => kind === hold.kind));
  return [...own.map((alert) => alertRow(alert, round.round)), ...coming.map((hold) => alertRow(hold, null))];
}

function show(next) {
  state = next;
  const ended = state.source === "video" && state.status === "ended" ? ", which has ended" : "";
  node("#status").textContent = SOURCES[state.source] + ended;
  tell(node("#name-banker"), state.banker && bankerLine(state));
  if (!figure.querySelector("canvas")) {
    const hint = state.source === "none" ? "Drop a photo of tiles here" : "Waiting for a picture";
    figure.replaceChildren(html("p", "hint", hint));
  }
  refill(panel, [state.round, state.cleared, state.areas.length], () => panelContent(state));
  refill(node("#alerts"), [state.round?.round, state.round?.alerts, state.holds], () => alertRows(state));
  panel.classList.toggle("cleared", state.cleared);
}

node("#name-banker").onclick = () => askBanker(state, state.cleared ? null : state.round.round);
listen("dealer", {
  ...keepHistory(node("#history")),
  state: show,
  picture: (picture) => showPicture(figure, picture, state.areas),
}, (trouble) => {
  tell(node("#alarm"), trouble);
  live.classList.toggle("stale", Boolean(trouble));
});
acceptPhotos(() => state);
stayAwake();
