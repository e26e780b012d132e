// The last rounds in a line each, built from events, so that none is lost to a reconnection.
import { html } from "../common/dom.js";
import { outcomeWord } from "../common/game/seat-cards.js";
import { listed, said, t } from "../words/translate.js";

const ROUNDS_SHOWN = 8;

export function keepHistory(list, isStored) {
  const rounds = [];
  const rulings = new Map(); // by round, since one may come before its round or long after

  function line({ round, banker, outcomes, alerts }) {
    const ruled = rulings.get(String(round));
    const final = new Map([...outcomes, ...(ruled?.seats ?? []).map(({ seat, ruling }) => [seat, ruling])]);
    const results = ruled?.void ? [outcomeWord("void")] : [...final].map(([seat, outcome]) => `${seat} ${outcomeWord(outcome)}`);
    const title = Object.assign(html("a", "", t("Round {0}", round)), isStored() && { href: `round?n=${round}` });
    return html("li", "", title, " ", t("(banker {0}): {1}", banker, listed([...results, ...alerts])));
  }

  const redraw = () => list.replaceChildren(...rounds.map(line));
  const noting = (note) => (event) => {
    if (rounds[0]?.round !== event.round) rounds.unshift({ round: event.round, outcomes: new Map(), alerts: [] });
    for (const { round } of rounds.splice(ROUNDS_SHOWN)) rulings.delete(String(round));
    note(rounds[0], event);
    redraw();
  };

  return {
    round: noting((round, { banker }) => Object.assign(round, { banker, outcomes: new Map(), alerts: [] })),
    outcome: noting((round, { seat, outcome }) => round.outcomes.set(seat, outcome)),
    alert: noting((round, { text }) => round.alerts.push(t("alert: {0}", said(text)))),
    corrected: ({ round, banker, seats }) => {
      const known = rounds.find((each) => String(each.round) === round) ?? {};
      redraw(Object.assign(known, { banker, outcomes: new Map(seats.map(({ seat, outcome }) => [seat, outcome])) }));
    },
    ruling: (event) => redraw(rulings.set(event.round, event)),
  };
}
