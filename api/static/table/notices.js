// What needs a dealer's attention, each with its remedy: alerts, a pause, the set check and samples.
import { put, tapButton } from "../common/dialog.js";
import { button, html } from "../common/dom.js";
import { askMissedRound } from "./missed-round.js";
import { askBanker } from "./round-dialogs.js";
import { spotPictures } from "../common/game/seat-cards.js";
import { listed, said, t } from "../words/translate.js";

const row = (kind, text, ...remedies) => html("div", kind, html("p", "", text), html("div", "actions", ...remedies));

function alertRow(now, { kind, seats, text }, round) {
  const voidSeat = () => tapButton(t("Void the seat"), "ruling", { round, seat: seats[0], ruling: "void" });
  const remedies = {
    banker: () => [
      button(t("Name the banker"), () => askBanker(now(), round)),
      button(t("Enter a missed round"), () => askMissedRound(now())),
    ],
    camera_moved: () => [tapButton(t("They still fit"), "seats-fit", {})],
    house_way: () => [
      tapButton(t("Reset it"), "house-hand", { round, reset: true }),
      tapButton(t("Let it stand"), "house-hand", { round, reset: false }),
    ],
    late_bet: () => [button(t("Compare the pictures"), () =>
      put(t("The betting spot of {0} in round {1}", seats[0], round), ...spotPictures(round, seats[0]), voidSeat()))],
  }[kind]?.() ?? [];
  const words = seats.length ? t("Alert at {0}: {1}.", listed(seats), said(text)) : t("Alert: {0}.", said(text));
  return row("alert", `\u26a0 ${words}`, ...remedies);
}

function setCheckText(check) {
  if (!check || !(check.read || check.unsure)) return t("Spread all 32 tiles face up. No round is judged meanwhile.");
  const { complete, read, missing, extra, unsure, backs } = check;
  if (complete) return `\u2713 ${t("The set is complete: all 32 tiles.")}`;
  return [
    `\u2717 ${t("Tiles read: {0}.", read)}`,
    missing.length && (unsure || backs ? t("Not seen: {0}.", listed(missing)) : t("Missing: {0}.", listed(missing))),
    extra.length && t("Extra: {0}.", listed(extra)),
    unsure && t("Not read for sure: {0}. Move them a little apart.", unsure),
    backs && t("Face down: {0}.", backs),
  ].filter(Boolean).join(" ");
}

export function notices(now) {
  const { round, holds, cleared, evening, evidence, pit } = now();
  if (!evening) return [];
  const { latest, paused, checking, check_asked: asked, set_check: check } = evening;
  const own = latest ? round.alerts : [];
  const coming = holds.filter((hold) => !own.some(({ kind }) => kind === hold.kind));
  const judged = round?.seats.every(({ outcome }) => outcome !== "pending");
  const answer = (label, right) => tapButton(label, "sample", { round: latest.round, right });
  return [
    evidence?.trouble && row("alert", `\u26a0 ${t("Evidence is not being kept: {0}. Judging goes on.", said(evidence.trouble))}`),
    pit?.trouble && html("p", "hint", t("The pit is not being told: {0}. Play goes on, and is sent later.", said(pit.trouble))),
    paused && row("notice", t("Paused: no round is judged."), tapButton(t("Resume"), "pause", { paused: false })),
    checking && row(`notice set-check ${check?.complete ? "good" : ""}`, setCheckText(check),
      asked ? tapButton(t("Done"), "set-check", { asked: false }) : ""),
    ...own.map((alert) => alertRow(now, alert, round.round)),
    ...coming.map((hold) => alertRow(now, hold, null)),
    latest?.sample === "asked" && (judged || cleared) &&
      row("notice sample", t("Check round {0} by eye: did the camera give every tile and result rightly?", latest.round),
        answer(t("All right"), true), answer(t("Something was wrong"), false)),
  ].filter(Boolean);
}
