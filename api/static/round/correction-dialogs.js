// The questions with which a round is disputed and corrected. `show` is given the round as it then stands.
import { choice, close, field, part, put, tap } from "../common/dialog.js";
import { html } from "../common/dom.js";
import { handEditor, startingFaces } from "../common/evidence/hand-editor.js";
import { outcomeWord, seatTitle } from "../common/game/seat-cards.js";
import { signature } from "../common/evidence/signature-fields.js";
import { tableRoute } from "../common/evidence/stored-rounds.js";
import { t } from "../words/translate.js";

function askSigned(record, show, title, route, more, ...parts) {
  const { labels, given } = signature();
  const form = Object.assign(html("form", "actions", ...parts, html("div", "fields", ...labels, html("button", "", t("Sign")))), {
    onsubmit(event) {
      event.preventDefault();
      tap(`${tableRoute}rounds/${record.round}/${route}`, { ...given(), ...more() }, (next) => show(next, close()));
    },
  });
  put(title, form);
}

function askCorrection(record, show, title, change, ...parts) {
  askSigned(record, show, title, "correction", () => ({ change: change(), seen: record.revision }), ...parts);
}

export const askDispute = (record, show) => askSigned(record, show, t("Open a dispute"), "dispute", () => ({}));
export const askClosing = (record, show) => askSigned(record, show, t("Close the dispute"), "close", () => ({}));

export function askVoid(record, show) {
  const title = record.page.void ? t("Reinstate the round") : t("Void round {0}", record.round);
  askCorrection(record, show, title, () => ({ void: !record.page.void }));
}

export function askBanker(record, show) {
  const { seats, banker, co_bank: coBank } = record.page;
  const [label, select] = choice(t("Banker"), seats.filter(({ player }) => player).map((each) => [each.seat, seatTitle(each)]), banker);
  const [shareLabel, shares] = field(t("Co-bank"), { type: "checkbox", checked: coBank });
  askCorrection(record, show, t("Correct the banker"), () => ({ banker: select.value, co_bank: shares.checked }),
    label, record.house ? html("p", "tick", shareLabel) : "");
}

// The other seats are there too, since a tile may have been taken for a neighbour's.
export function askTiles(record, show, seat, seen) {
  const editors = record.page.seats.filter(({ player }) => player).map((each) => {
    const editor = handEditor(each.seat, startingFaces(each.groups, seen(each.seat), record.tiles_each));
    return { ...editor, seat: each.seat, was: each.groups.length || each.seat !== seat ? editor.text() : null };
  });
  const hands = () => Object.fromEntries(editors.filter((each) => each.text() && each.text() !== each.was).map((each) => [each.seat, each.text()]));
  const others = editors.filter((each) => each.seat !== seat).map((each) => part(each.seat, each.node));
  askCorrection(record, show, t("Correct the tiles of {0}", seat), () => ({ hands: hands() }),
    editors.find((each) => each.seat === seat).node, html("details", "", html("summary", "", t("Other seats")), ...others));
}

export function askStake(record, show, { seat, stakes }) {
  const own = stakes.find(({ onlooker }) => !onlooker)?.amount ?? "0";
  const [amountLabel, amount] = field(t("Stake"), { value: own, required: true, inputMode: "decimal" });
  const [whoLabel, who] = field(t("Onlooker, if it is theirs"));
  askCorrection(record, show, t("Correct a stake at {0}", seat),
    () => ({ seat, stake: amount.value, onlooker: who.value.trim() || null }), amountLabel, whoLabel);
}

export function askResult(record, show, { seat, ruled }) {
  const rulings = [["void", t("Void the seat")], ...["win", "push", "lose"].map((kind) => [kind, outcomeWord(kind)])];
  const [label, select] = choice(t("Result"), ruled ? [["none", t("Go by the tiles")], ...rulings] : rulings);
  askCorrection(record, show, t("The result of {0} in round {1}", seat, record.round), () => ({ seat, ruling: select.value }), label);
}
