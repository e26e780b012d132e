// The dealer's page.
import "../common/nav.js";
import { find, html, renderIfChanged, showMessage } from "../common/dom.js";
import { listenToEvents } from "../common/event-stream.js";
import { showPicture } from "../common/game/camera-picture.js";
import { currentEntry } from "../common/game/ledger-entry.js";
import { bankerText, dealText, roundTitle } from "../common/game/round-text.js";
import { seatCards } from "../common/game/seat-cards.js";
import { required } from "../common/values.js";
import { keepScreenOn } from "../common/wake-lock.js";
import { t, translateMessage } from "../words/translate.js";
import { openMenu } from "./menu.js";
import { moneyPanel } from "./money-panel.js";
import { notices, noticesKey } from "./notices.js";
import { acceptPhotos } from "./photo-dialog.js";
import { showQuestion } from "./question.js";
import { recentRounds } from "./recent-rounds.js";
import { askCurrentBanker, askDice, unsureTileButtons } from "./round-dialogs.js";
import { seatStrip } from "./seat-strip.js";
import { speakResults } from "./speech.js";
import { sendTap } from "./taps.js";

/** @import { LedgerEntry } from "../common/types/ledger.js" */
/** @import { DealerState, PlayState } from "../common/types/table.js" */

/** @type {Record<DealerState["source"], string>} */
const SOURCE_NAMES = {
  none: t("No camera"),
  picture: t("A still picture"),
  folder: t("Pictures from a folder"),
  video: t("A recording"),
  camera: t("Live camera"),
  phone: t("Live, from a phone"),
  rendered: t("Demo: rendered rounds, read by the real models"),
};

const figure = find("#live .picture");
const roundPanel = find("#live .round");

/** @type {DealerState | null} */
let latestState = null;

/** Returns the latest state, for the controls that are shown only once a table is set up. */
function playState() {
  return required(latestState?.evening ? latestState : null);
}

/** @param {DealerState} state */
function lacksEvidence({ evidence, round }) {
  return Boolean(round && evidence?.unrecorded.includes(String(round.round)));
}

/** @param {DealerState} state */
function roundPanelContent(state) {
  if (!state.evening) {
    const link = html("a", { href: "setup" }, t("Set up the table"));
    return [html("p", "hint", t("No rounds are judged yet."), " ", link)];
  }
  const { round, cleared, evening } = state;
  if (!round) {
    return [
      html("p", "hint", t("Waiting for tiles to be shown.")),
      html(
        "p",
        "hint",
        t("Tap a seat to name its player, and the number beside it to set their stake."),
      ),
    ];
  }
  const heading = html("h2", "", roundTitle(round, cleared));
  if (lacksEvidence(state)) {
    heading.append(html("span", "reason", " ", t("({0})", t("evidence missing"))));
  }
  const cards = seatCards(round, evening.latest, (tiles, seat) =>
    unsureTileButtons(round.round, seat, tiles),
  );
  return [heading, ...cards];
}

/** @param {DealerState} state */
function statusText({ source, status, evening }) {
  const hasEnded = source === "video" && status === "ended";
  const camera = hasEnded ? t("A recording, which has ended") : SOURCE_NAMES[source];
  const dealer = evening?.coming.dealer;
  return dealer ? t("{0}. Dealer: {1}", camera, dealer) : camera;
}

/** @param {PlayState} state */
function diceText(state) {
  const prompt = state.evening.dice_unsure ? t("Dice unsure: tap them in") : t("Dice");
  return dealText(currentEntry(state)) ?? prompt;
}

/** @param {DealerState} state */
function showHeader(state) {
  const undo = state.evening?.undo;
  find("#status").textContent = statusText(state);
  showMessage(find("#name-banker"), state.evening && bankerText(state, currentEntry(state)));
  showMessage(find("#dice"), state.evening && diceText(state));
  showMessage(find("#undo"), undo && t("Undo: {0}", translateMessage(undo.words)));
}

/**
 * Returns the parts of an entry that the seats' cards and the strip show.
 * @param {LedgerEntry | null | undefined} entry
 */
function seatsKey(entry) {
  if (!entry) return null;
  const seats = entry.seats.map(({ seat, player, stakes, ruled, outcome }) => [
    seat,
    player,
    stakes,
    ruled && outcome,
  ]);
  return [entry.round, entry.void, seats];
}

/** @param {DealerState} state */
function showState(state) {
  latestState = state;
  const { round, cleared, evening } = state;
  showHeader(state);
  if (!figure.querySelector("canvas")) {
    const hint =
      state.source === "none" ? t("Drop a photo of tiles here") : t("Waiting for a picture");
    figure.replaceChildren(html("p", "hint", hint));
  }

  const latestSeats = seatsKey(evening?.latest);
  const roundKey = [round, cleared, latestSeats, !evening, lacksEvidence(state)];
  renderIfChanged(roundPanel, roundKey, () => roundPanelContent(state));
  roundPanel.classList.toggle("cleared", cleared);

  const stripKey = [seatsKey(evening?.coming), latestSeats, cleared, evening?.for_money];
  renderIfChanged(find("#seats"), stripKey, () => (evening ? seatStrip(playState) : []));

  showQuestion(state, playState);
  renderIfChanged(find("#alerts"), noticesKey(state), () => (evening ? notices(playState) : []));

  const moneyKey = [
    cleared,
    evening?.latest?.steps,
    evening?.balances,
    evening?.unsettled,
    evening?.trust,
  ];
  renderIfChanged(find("#ledger"), moneyKey, () => (evening ? moneyPanel(evening, cleared) : []));

  speakResults(state);
}

/** @param {string | null} trouble */
function showTrouble(trouble) {
  showMessage(find("#alarm"), trouble);
  find("#live").classList.toggle("stale", Boolean(trouble));
}

const recent = recentRounds(find("#history"), () => latestState?.evidence !== null);
const choosePhoto = acceptPhotos(() => latestState);
find("#name-banker").onclick = () => askCurrentBanker(playState());
find("#dice").onclick = () => askDice(playState());
find("#undo").onclick = () => sendTap("undo", { tap: required(playState().evening.undo).tap });
find("#more").onclick = () => openMenu(latestState, choosePhoto);

listenToEvents(
  "dealer",
  {
    ...recent,
    state(state) {
      showState(state);
      recent.state?.(state);
    },
    picture: (picture) => showPicture(figure, picture, latestState?.areas),
  },
  showTrouble,
);
keepScreenOn();
