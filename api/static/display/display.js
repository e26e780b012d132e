// The players' display: drawn tiles and results. The server sends it no picture.
import "../common/nav.js";
import { find, html, renderIfChanged, showMessage } from "../common/dom.js";
import { listenToEvents } from "../common/event-stream.js";
import { currentEntry } from "../common/game/ledger-entry.js";
import { bankerText, dealText, roundTitle } from "../common/game/round-text.js";
import { seatCards } from "../common/game/seat-cards.js";
import { keepScreenOn } from "../common/wake-lock.js";
import { t } from "../words/translate.js";

/** @import { PlayersState } from "../common/types/table.js" */

const roundPanel = find("#live");

/** @param {PlayersState} state */
function titleText(state) {
  if (!state.evening) return t("No table is set up");
  const banker = bankerText(state, currentEntry(state));
  return state.round ? t("{0}. {1}", roundTitle(state.round, state.cleared), banker) : banker;
}

/** @param {PlayersState} state */
function subtitleText(state) {
  if (!state.evening) return null;
  return state.evening.paused ? t("Paused: no round is judged.") : dealText(currentEntry(state));
}

/** @param {PlayersState} state */
function roundPanelContent({ round, cleared, evening }) {
  if (!round) return [html("p", "hint", t("Waiting for tiles to be shown."))];
  return [html("h2", "unseen", roundTitle(round, cleared)), ...seatCards(round, evening.latest)];
}

/** @param {PlayersState} state */
function showState(state) {
  find("#title").textContent = titleText(state);
  showMessage(find("#deal"), subtitleText(state));
  renderIfChanged(roundPanel, [state.round, state.evening?.latest], () => roundPanelContent(state));
  roundPanel.classList.toggle("cleared", state.cleared);
}

listenToEvents("players", { state: showState }, (trouble) => {
  showMessage(find("#alarm"), trouble);
  roundPanel.classList.toggle("stale", Boolean(trouble));
});
keepScreenOn();
