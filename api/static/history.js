// The last rounds in a line each, built from events, so that none is lost to a reconnection.
import { html } from "./dom.js";

const ROUNDS_SHOWN = 8;

export function keepHistory(list) {
  const rounds = [];

  function line({ round, banker, outcomes, alerts }) {
    const results = [...outcomes].map(([seat, outcome]) => `${seat} ${outcome}`);
    return html("li", "", html("b", "", `Round ${round}`), ` (banker ${banker}): ${[...results, ...alerts].join(", ")}`);
  }

  const noting = (note) => (event) => {
    if (rounds[0]?.round !== event.round) rounds.unshift({ round: event.round, outcomes: new Map(), alerts: [] });
    rounds.splice(ROUNDS_SHOWN);
    note(rounds[0], event);
    list.replaceChildren(...rounds.map(line));
  };

  return {
    round: noting((round, { banker }) => Object.assign(round, { banker, outcomes: new Map(), alerts: [] })),
    outcome: noting((round, { seat, outcome }) => round.outcomes.set(seat, outcome)),
    alert: noting((round, { text }) => round.alerts.push(`alert: ${text}`)),
  };
}
