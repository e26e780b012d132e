// One seat's card on the tap-in page: its tiles, stakes, verdict and advice.
import { button, html } from "../common/dom.js";
import { comparisons, outcomeWord } from "../common/game/seat-cards.js";
import { drawTile } from "../common/game/tiles.js";
import { listed, said, t } from "../words/translate.js";

function field(label, size, inputMode, onInput) {
  const input = html("input", "");
  Object.assign(input, { size, inputMode, oninput: onInput });
  return [input, html("label", "", label, " ", input)];
}

function adviceTable({ cases, ways }) {
  const row = (tag, cells) => html("tr", "", ...cells.map((cell) => html(tag, "", cell)));
  const share = (count) => `${((100 * count) / cases).toFixed(1)}%`;
  return html("table", "", row("th", [t("Setting"), t("Win"), t("Push"), t("Lose"), t("Value"), t("Note")]), ...ways.map((way) =>
    row("td", [
      way.groups.map((faces) => faces.join(" ")).join(" / "),
      share(way.win), share(way.push), share(way.lose), way.value.toFixed(3),
      listed([way.best && t("best"), way.house_way && t("house way")].filter(Boolean)),
    ])));
}

export class TapSeat {
  #events;
  #bets = [];
  #slots = html("div", "hands");
  #badge = html("span", "badge");
  #why = html("div", "");
  #advice = html("div", "advice");
  #adviseButton = button(t("Advise"), () => this.#advise());
  #money = html("div", "actions");

  constructor(number, tilesEach, events) {
    this.number = number;
    this.name = number ? t("seat {0}", number) : t("the banker");
    this.faces = Array(tilesEach).fill(null);
    this.#events = events;
    this.#money.append(this.#adviseButton);
    if (number) {
      this.#money.prepend(button(t("Add onlooker"), () => this.#addBet(true).focus()));
      this.#addBet(false);
    }
    const title = html("h2", "", html("span", "name", number ? t("Seat {0}", number) : t("Banker")), this.#badge);
    this.card = html("article", "", this.#slots, html("div", "", title, this.#why, this.#money), this.#advice);
  }

  get isFull() {
    return this.faces.every(Boolean);
  }

  get text() {
    return [this.faces.slice(0, 2), this.faces.slice(2)].map((hand) => hand.join(" ")).filter(Boolean).join(" / ");
  }

  get stakes() {
    return this.#bets.filter(({ amount }) => amount.value.trim()).map(({ who, amount }, index) => ({
      seat: this.number, amount: amount.value, who: who && (who.value.trim() || `onlooker ${this.number}.${index}`),
    }));
  }

  showTiles(isNext) {
    const slots = this.faces.map((face, slot) => {
      const place = button(face ? drawTile(face) : "", () => this.#events.slotTapped(slot));
      place.className = `slot${isNext && slot === this.faces.indexOf(null) ? " next" : ""}`;
      place.setAttribute("aria-label", face ? t("Take back {0}", face) : t("Empty place of {0}", this.name));
      return place;
    });
    const hands = [slots.slice(0, 2), slots.slice(2)].filter((hand) => hand.length);
    this.#slots.replaceChildren(...hands.map((hand) => html("div", "hand", html("div", "", ...hand))));
    this.#adviseButton.hidden = !this.isFull;
    this.#advice.replaceChildren();
    this.showVerdict(null);
  }

  showVerdict(verdict) {
    this.card.className = `seat ${this.number ? verdict?.outcome ?? "" : "banker"}`;
    this.#badge.textContent = verdict ? outcomeWord(verdict.outcome) : "";
    this.#badge.hidden = !verdict;
    this.#why.replaceChildren(...(verdict ? comparisons(verdict) : []));
  }

  #addBet(onlooker) {
    const [amount, amountLabel] = field(t("Stake"), 5, "decimal", this.#events.edited);
    const [who, whoLabel] = onlooker ? field(t("Onlooker"), 8, "text", this.#events.edited) : [null, ""];
    this.#bets.push({ who, amount });
    const bet = html("span", "actions", whoLabel, amountLabel);
    if (onlooker) this.#money.append(bet);
    else this.#money.prepend(bet);
    return who;
  }

  async #advise() {
    const asked = this.text;
    const content = await this.#events.advise().then(adviceTable, (error) => said(error.message));
    if (asked === this.text) this.#advice.replaceChildren(content);
  }
}
