// The players' display: drawn tiles and results. The server sends it no picture.
import { stayAwake } from "./awake.js";
import { html, refill, tell } from "./dom.js";
import "./nav.js";
import { bankerLine, roundCards } from "./round.js";
import { listen } from "./stream.js";

const live = document.querySelector("#live");

function show(state) {
  const { round, cleared, banker } = state;
  const heading = round ? `Round ${round.round}${cleared ? " is over" : ""}. ` : "";
  document.querySelector("#title").textContent = banker ? heading + bankerLine(state) : "No table is set up";
  refill(live, round, () => (round ? roundCards(round) : [html("p", "hint", "Waiting for tiles to be shown.")]));
  live.classList.toggle("cleared", cleared);
}

listen("players", { state: show }, (trouble) => {
  tell(document.querySelector("#alarm"), trouble);
  live.classList.toggle("stale", Boolean(trouble));
});
stayAwake();
