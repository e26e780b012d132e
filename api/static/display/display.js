// The players' display: drawn tiles and results. The server sends it no picture.
import { stayAwake } from "../common/wake-lock.js";
import { html, refill, tell } from "../common/dom.js";
import "../common/nav.js";
import { pageInPlay } from "../common/game/ledger-entry.js";
import { bankerLine, dealLine, roundCards, roundTitle } from "../common/game/seat-cards.js";
import { listen } from "../common/event-stream.js";
import { t } from "../words/translate.js";

const live = document.querySelector("#live");

function title(state) {
  if (!state.evening) return t("No table is set up");
  const banker = bankerLine(state, pageInPlay(state));
  return state.round ? t("{0}. {1}", roundTitle(state), banker) : banker;
}

function show(state) {
  const { round, cleared, evening } = state;
  document.querySelector("#title").textContent = title(state);
  tell(document.querySelector("#deal"), evening && (evening.paused ? t("Paused: no round is judged.") : dealLine(pageInPlay(state))));
  refill(live, [round, evening?.latest], () => (round
    ? [html("h2", "unseen", roundTitle(state)), ...roundCards(round, evening.latest)]
    : [html("p", "hint", t("Waiting for tiles to be shown."))]));
  live.classList.toggle("cleared", cleared);
}

listen("players", { state: show }, (trouble) => {
  tell(document.querySelector("#alarm"), trouble);
  live.classList.toggle("stale", Boolean(trouble));
});
stayAwake();
