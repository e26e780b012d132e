// One stored round: what lay on the table, the ruling step by step, and what has been done about it.
import { askBanker, askClosing, askDispute, askResult, askStake, askTiles, askVoid } from "./correction-dialogs.js";
import { loadPicture, seenTiles } from "../common/evidence/tile-crops.js";
import { button, html, refill, tell } from "../common/dom.js";
import { netText, stepText } from "../common/game/money.js";
import { role } from "../common/nav.js";
import { seatOn } from "../common/game/ledger-entry.js";
import { comparisons, hands, outcomeWord, seatTitle } from "../common/game/seat-cards.js";
import { scrubber } from "./clip-player.js";
import { ask } from "../common/api.js";
import { tableRoute } from "../common/evidence/stored-rounds.js";
import { timeline } from "./timeline.js";
import { language, listed, said, t } from "../words/translate.js";

const AGAIN_MS = 700;
const node = (id) => document.getElementById(id);
const label = new URLSearchParams(location.search).get("n") ?? "";
const route = `${tableRoute}rounds/${encodeURIComponent(label)}`;
const address = (file) => `api/${route}/media/${file}`;
const link = (title, href) => Object.assign(html("a", "", title), { href });
const isSupervisor = (await role) === "supervisor";
const complain = (error) => tell(node("problem"), said(error.message));
let seeker;
let timer;

// A seat has several where its tiles changed after they were shown.
const framesOf = ({ media }, seat) => (media ?? []).filter((each) => each.role === "frame" && Object.hasOwn(each.seats, seat));

function evidence(record, seat) {
  const holder = html("div", "stack");
  const strips = framesOf(record, seat).map(async ({ file, size, seats }) => seenTiles(await loadPicture(address(file)), size, seats[seat]));
  Promise.all(strips).then((made) => holder.append(...made), () => holder.append(t("No picture is kept.")));
  return holder;
}

const groupsText = ({ groups }) => groups.map((faces) => faces.join(" ")).join(" / ");

function seatCard(record, each) {
  const { page, original } = record;
  const kindOn = (of) => (each.seat === of.banker ? "banker" : seatOn(of, each.seat).outcome ?? "unsure");
  const before = original && seatOn(original, each.seat);
  const changed = before && (kindOn(original) !== kindOn(page) || groupsText(before) !== groupsText(each));
  const seen = (seat) => framesOf(record, seat).at(-1)?.seats[seat] ?? [];
  const plays = each.seat !== page.banker;
  const tools = isSupervisor && each.player ? [
    button(t("Correct the tiles"), () => askTiles(record, show, each.seat, seen)),
    plays && each.seat !== record.house && button(t("Correct a stake"), () => askStake(record, show, each)),
    plays && button(t("Void or rule"), () => askResult(record, show, each)),
  ] : [];
  return html("article", `seat recorded ${kindOn(page)}`, ...[
    html("h3", "", html("span", "name", seatTitle(each)), html("span", "badge", outcomeWord(kindOn(page)))),
    evidence(record, each.seat),
    html("div", "actions", hands(each.groups), each.entered ? t("entered") : ""),
    ...comparisons(each),
    each.ruled && html("p", "why", t("By a ruling.")),
    changed && html("p", "reason", t("Before the correction: {0}", listed([groupsText(before), outcomeWord(kindOn(original))].filter(Boolean)))),
    html("div", "actions", ...tools.filter(Boolean)),
  ].filter(Boolean));
}

function banners({ fault, gaps, expired, disputed, media, page, order, files_awaited: awaited, files_missing: missing }) {
  const banner = (kind, text) => html("div", kind, html("p", "", text));
  return [
    fault && banner("alert", `\u26a0 ${t("This record has been altered: {0}", fault)}`),
    ...gaps.map((cause) => banner("alert", `\u26a0 ${t("Some evidence was not recorded: {0}.", said(cause))}`)),
    order?.state === "waiting" && banner("notice", t("Your change is waiting for the table. Until it has been made there, the round stands as below.")),
    order?.state === "refused" && banner("alert", `\u26a0 ${t("The table refused the last change: {0}.", said(order.refusal))}`),
    awaited && banner("notice", t("Some of its pictures have yet to come from the table.")),
    missing && banner("notice", t("Some of its pictures never reached the pit.")),
    disputed && banner("notice", t("A dispute is open, so this round will not be deleted.")),
    page.void && banner("notice", t("Void: every stake is returned.")),
    expired && banner("notice", t("Its pictures have been deleted, for their age or for space.")),
    !media && banner("notice", t("The pictures are shown once the round is over.")),
  ].filter(Boolean);
}

function tools(record) {
  const act = (title, question) => button(title, () => question(record, show));
  return [
    !record.disputed && act(t("Open a dispute"), askDispute),
    ...(isSupervisor ? [
      record.disputed && act(t("Close the dispute"), askClosing),
      act(t("Correct the banker"), askBanker),
      act(record.page.void ? t("Reinstate the round") : t("Void round {0}", record.round), askVoid),
      !record.table && link(t("Export"), `api/${route}/export`),
    ] : []),
    record.evening > 0 && !record.table && button(t("Keep as a test"), ({ target }) => ask(`dataset/${route}`, {}).then(
      () => Object.assign(target, { textContent: t("Kept as a test"), disabled: true }), complain)),
    record.evening > 0 && link(t("Open the sheet"), `sheet?evening=${record.evening}${record.table ? `&table=${record.table}` : ""}`),
  ].filter(Boolean);
}

function show(record) {
  const { page, media, events } = record;
  document.querySelector("h1").textContent = document.title = listed([record.table_name, t("Round {0}", record.round)].filter(Boolean));
  node("about").textContent = listed([
    new Date(record.time).toLocaleString(language), t(record.rules),
    page.dealer && t("{0}: {1}", t("Dealer"), page.dealer), page.dice.length && t("{0}: {1}", t("Dice"), page.dice.join(" ")),
  ].filter(Boolean));
  node("alerts").replaceChildren(...banners(record));
  node("tools").replaceChildren(...tools(record));
  refill(node("scrubber"), media, () => {
    const made = scrubber(media ?? [], events, address);
    seeker = made.seeker;
    return made.nodes;
  });
  const seats = page.seats.filter(({ shown, stakes }) => shown || stakes.some(({ in_play: inPlay }) => inPlay));
  const absent = page.seats.filter((each) => each.player && !seats.includes(each));
  const bankerFirst = seats.toSorted((one, other) => (other.seat === page.banker) - (one.seat === page.banker));
  node("ruling").replaceChildren(html("h2", "", t("The ruling")), ...bankerFirst.map((each) => seatCard(record, each)),
    html("div", "actions", ...(isSupervisor ? absent : []).map(({ seat }) =>
      button(t("Enter the tiles of {0}", seat), () => askTiles(record, show, seat, () => [])))));
  node("money").replaceChildren(...(page.steps.length ? [
    html("h2", "", t("Money in round {0}", record.round)),
    html("ol", "", ...page.steps.map((step) => html("li", "", stepText(step)))),
    html("p", "", t("Net: {0}", netText(page.net) || "0")),
  ] : []));
  node("timeline").replaceChildren(...timeline(events, seeker));
  document.querySelector("main").hidden = false;
  lookAgain(record);
}

// At a pit, the table's answer and its pictures come later.
function lookAgain(record) {
  clearTimeout(timer);
  if (record.order?.state !== "waiting" && !record.files_awaited) return;
  const own = timer = setTimeout(async () => {
    const next = await ask(route).catch(() => record);
    if (own === timer) (JSON.stringify(next) === JSON.stringify(record) ? lookAgain : show)(next);
  }, AGAIN_MS);
}

ask(route).then(show, complain);
