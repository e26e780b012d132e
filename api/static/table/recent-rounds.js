// The last rounds in a line each, built from events, so that none is lost to a reconnection.
import { html } from "../common/dom.js";
import { outcomeWord } from "../common/game/round-text.js";
import { joinList, t, translateMessage } from "../words/translate.js";

/** @import { SeatStatus } from "../common/types/ledger.js" */
/** @import { EventHandlers } from "../common/types/session.js" */
/** @import { DealerEvents } from "../common/types/table.js" */

/**
 * @typedef {object} RecentRound
 * @property {number} number
 * @property {string} banker
 * @property {number | null} pile
 * @property {Map<string, SeatStatus>} outcomes By seat.
 * @property {string[]} alerts
 */

const MAX_ROUNDS = 8;

/**
 * @param {RecentRound} round
 * @param {DealerEvents["ruling"] | undefined} ruled
 */
function resultTexts(round, ruled) {
  if (ruled?.void) return [outcomeWord("void")];
  const outcomes = new Map(round.outcomes);
  for (const { seat, ruling } of ruled?.seats ?? []) {
    outcomes.set(seat, ruling);
  }
  return [...outcomes].map(([seat, outcome]) => `${seat} ${outcomeWord(outcome)}`);
}

/**
 * Returns the event handlers that keep a list of the last rounds up to date.
 * @param {HTMLElement} list
 * @param {() => boolean} areStored Tells whether rounds have pages to link to.
 * @returns {EventHandlers<DealerEvents>}
 */
export function recentRounds(list, areStored) {
  /** @type {RecentRound[]} */
  const newestFirst = [];
  /**
   * Kept apart, by round, since a ruling may come before its round or long after.
   * @type {Map<string, DealerEvents["ruling"]>}
   */
  const rulings = new Map();
  /** A round that is withdrawn gives its number back, and is told of by no event. */
  let comingNumber = Infinity;

  /** @param {RecentRound} round */
  function listItem(round) {
    const link = html("a", "", t("Round {0}", round.number));
    if (areStored()) link.href = `round?n=${round.number}`;
    const results = resultTexts(round, rulings.get(String(round.number)));
    const summary = joinList([...results, ...round.alerts]);
    return html("li", "", link, " ", t("(banker {0}): {1}", round.banker, summary));
  }

  function redraw() {
    const played = newestFirst.filter(({ number }) => number < comingNumber);
    list.replaceChildren(...played.map(listItem));
  }

  /**
   * Returns the round with this number, adding it if it is new. A held round is judged late.
   * @param {number} number
   */
  function roundNumbered(number) {
    const known = newestFirst.find((each) => each.number === number);
    if (known) return known;
    /** @type {RecentRound} */
    const round = { number, banker: "", pile: null, outcomes: new Map(), alerts: [] };
    newestFirst.push(round);
    newestFirst.sort((one, other) => other.number - one.number);
    for (const dropped of newestFirst.splice(MAX_ROUNDS)) {
      rulings.delete(String(dropped.number));
    }
    return round;
  }

  return {
    state({ evening }) {
      const number = evening ? Number(evening.coming.round) : Infinity;
      if (number === comingNumber) return;
      comingNumber = number;
      redraw();
    },
    round(event) {
      const round = roundNumbered(event.round);
      // If only the pile has changed, the outcomes stand and are not told again.
      const isOtherPile = round.banker === event.banker && round.pile !== event.pile;
      if (!isOtherPile) {
        round.outcomes.clear();
        round.alerts = [];
      }
      round.banker = event.banker;
      round.pile = event.pile;
      redraw();
    },
    outcome(event) {
      const round = roundNumbered(event.round);
      round.banker = event.banker.seat;
      if (event.outcome === "pending") round.outcomes.delete(event.seat);
      else round.outcomes.set(event.seat, event.outcome);
      redraw();
    },
    alert(event) {
      roundNumbered(event.round).alerts.push(t("alert: {0}", translateMessage(event.text)));
      redraw();
    },
    corrected(event) {
      const round = newestFirst.find(({ number }) => String(number) === event.round);
      if (round) {
        round.banker = event.banker;
        round.outcomes = new Map(event.seats.map(({ seat, outcome }) => [seat, outcome]));
      }
      redraw();
    },
    ruling(event) {
      rulings.set(event.round, event);
      redraw();
    },
  };
}
