// Entering a round that the camera did not see.
import { choice, close, field, part, put, tap } from "../common/dialog.js";
import { button, html } from "../common/dom.js";
import { pageInPlay } from "../common/game/ledger-entry.js";
import { askBanker } from "./round-dialogs.js";
import { seatTitle } from "../common/game/seat-cards.js";
import { t } from "../words/translate.js";

function seatRow(each, { house, for_money: forMoney }) {
  const isHouse = each.seat === house;
  const { seat } = each;
  const results = [["", "?"], ["win", t("win")], ["push", t("push")], ["lose", t("lose")], ["void", t("did not play")]];
  const [labelled, result] = choice(t("Result of {0}", seatTitle(each)), results);
  const own = each.stakes.some(({ onlooker }) => !onlooker) ? [] : [{ onlooker: null, amount: "0" }];
  const stakes = (isHouse || !forMoney ? [] : [...own, ...each.stakes]).map(({ onlooker, amount }) =>
    [onlooker, ...field(t("Stake of {0}", onlooker ?? each.player), { value: amount, size: 6, inputMode: "decimal" })]);
  return {
    seat,
    node: html("div", "actions", labelled, ...stakes.map(([, node]) => node)),
    results: () => (result.value ? [{ seat, result: result.value }] : []),
    stakes: () => stakes.map(([onlooker, , input]) => ({ seat, onlooker, amount: input.value })),
  };
}

export function askMissedRound(state) {
  const page = pageInPlay(state);
  const taken = page.seats.filter(({ player }) => player);
  const [bankerLabel, banker] = choice(t("Banker"), taken.map((each) => [each.seat, seatTitle(each)]), page.banker);
  const rows = taken.map((each) => seatRow(each, state.evening));
  banker.onchange = () => rows.forEach(({ seat, node }) => { node.hidden = seat === banker.value; });
  banker.onchange();

  function enter() {
    const playing = rows.filter(({ node }) => !node.hidden);
    const body = { banker: banker.value, results: playing.flatMap((row) => row.results()), stakes: playing.flatMap((row) => row.stakes()) };
    tap("missed-round", body, (next) =>
      (next.holds.some(({ kind }) => kind === "banker") ? askBanker(next, next.cleared ? null : next.round.round) : close()));
  }

  put(t("A round that the camera missed"), bankerLabel,
    part(t("As you saw it"), ...rows.map(({ node }) => node)), button(t("Enter this round"), enter));
}
