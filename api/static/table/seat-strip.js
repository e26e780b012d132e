// The strip of seats and stakes, and what can be done at one seat.
import { part, put, tap, tapButton, typedAnswer } from "../common/dialog.js";
import { button, html } from "../common/dom.js";
import { pageInPlay, seatOn } from "../common/game/ledger-entry.js";
import { askHand } from "./round-dialogs.js";
import { seatTitle } from "../common/game/seat-cards.js";
import { askStake, stakeButtons } from "./stakes.js";
import { t } from "../words/translate.js";

export function rulingButtons(round, seat) {
  const titles = { win: t("Wins"), push: t("Pushes"), lose: t("Loses"), void: t("Void the seat") };
  return Object.entries(titles).map(([ruling, title]) => tapButton(title, "ruling", { round, seat, ruling }));
}

function roundPart(state, page, seat) {
  const { round, banker } = page;
  const rulings = seat === banker ? [] : rulingButtons(round, seat);
  const isComing = page === state.evening.coming;
  return part(isComing ? t("Round {0}, still to be shown", round) : t("Round {0}", round),
    button(t("Enter the hand"), () => askHand(state, round, seat)),
    ...(isComing ? rulings.slice(-1) : rulings),
    seatOn(page, seat).ruled && tapButton(t("Go by the tiles"), "ruling", { round, seat, ruling: null }));
}

function askSeat(state, seat) {
  const { coming, latest, house, for_money: forMoney } = state.evening;
  const was = seatOn(coming, seat).player;
  const sit = (player) => tap("player", { seat, player, was });
  put(seatTitle(seatOn(coming, seat)),
    latest && roundPart(state, latest, seat),
    (state.cleared || !latest) && roundPart(state, coming, seat),
    seat !== house && part(t("From round {0}", coming.round),
      typedAnswer(t("Player"), t("Seat them"), sit),
      was && button(t("Leave the seat empty"), () => sit(null))),
    seat !== house && was && forMoney &&
      typedAnswer(t("Onlooker"), t("Take their stake"), (name) => askStake(state, seat, name.trim())));
}

// `now` gives the state at the moment of a tap, since the strip outlives many states.
export function seatStrip(now) {
  const inPlay = pageInPlay(now());
  return now().evening.coming.seats.map((each) => {
    const name = Object.assign(button(seatTitle(each), () => askSeat(now(), each.seat)), { className: "who" });
    const marks = [!each.player && t("empty"), seatOn(inPlay, each.seat).outcome === "void" && t("void")];
    name.append(...marks.filter(Boolean).map((mark) => html("small", "", mark)));
    return html("li", "", name, ...(now().evening.for_money ? stakeButtons(now(), inPlay, each.seat) : []));
  });
}
