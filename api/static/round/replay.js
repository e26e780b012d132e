// A round played again from its stored inputs, step by step.
import { getJson } from "../common/api.js";
import { html, setChildren } from "../common/dom.js";
import { outcomeWord } from "../common/game/round-text.js";
import { compact } from "../common/values.js";
import { errorText, joinList, t, translateMessage } from "../words/translate.js";
import { eventText } from "./timeline.js";

/** @import { ReplayReply, ReplayResult, ReplayStep } from "../common/types/evidence.js" */
/** @import { Phase } from "../common/types/table.js" */

/** @type {Record<Phase, string>} */
const PHASE_WORDS = {
  waiting: t("before the deal"),
  dealt: t("dealt"),
  showing: t("showing"),
  compared: t("compared"),
  over: t("over"),
  checking: t("set check"),
  spread: t("spread"),
  paused: t("paused"),
};

const INTERRUPTION_TEXTS = {
  gap: t("The table went unwatched."),
  restart: t("The server started again."),
  end: t("The recording ended."),
};

/** @param {ReplayStep} step */
function stepRow({ seconds, phase, tap, interruption, events }) {
  const lines = compact([
    tap && t("The dealer's tap: {0}", translateMessage(tap)),
    interruption && INTERRUPTION_TEXTS[interruption],
    ...events.map(eventText),
  ]);
  return html(
    "tr",
    "",
    html("td", "", seconds?.toFixed(1)),
    html("td", "", PHASE_WORDS[phase]),
    html("td", "", ...lines.map((line) => html("p", "", line))),
  );
}

/** @param {ReplayStep[]} steps */
function stepsTable(steps) {
  const titles = [t("Seconds from the deal"), t("Phase"), t("What happened")];
  return html(
    "table",
    "",
    html("thead", "", html("tr", "", ...titles.map((title) => html("th", "", title)))),
    html("tbody", "", ...steps.map(stepRow)),
  );
}

/** @param {ReplayResult} result */
function resultText({ banker, outcomes }) {
  const seats = Object.entries(outcomes).map(([seat, each]) => `${seat} ${outcomeWord(each)}`);
  return joinList([banker && `${banker} ${outcomeWord("banker")}`, ...seats]);
}

/** @param {ReplayReply} replay */
function conclusion({ agrees, replayed, logged }) {
  if (agrees) {
    const text = t("It ends as was logged when the round was over: {0}.", resultText(logged));
    return html("p", "notice good", `\u2713 ${text}`);
  }
  const text = t(
    "It ends otherwise than was logged. Played again: {0}. Logged: {1}.",
    resultText(replayed),
    resultText(logged),
  );
  return html("p", "alert", `\u26a0 ${text}`);
}

/**
 * Has the server play a round again, and fills a panel with its steps or with why it cannot.
 * @param {HTMLElement} panel
 * @param {string} route The round's.
 */
export async function showReplay(panel, route) {
  const heading = html("h2", "", t("Played again"));
  try {
    /** @type {ReplayReply} */
    const replay = await getJson(`${route}/replay`);
    const lateStart = t("The stored inputs begin after the deal, so seconds count from there.");
    setChildren(
      panel,
      heading,
      conclusion(replay),
      !replay.is_whole && html("p", "hint", lateStart),
      stepsTable(replay.steps),
    );
  } catch (error) {
    setChildren(panel, heading, html("p", "alert", errorText(error)));
  }
  panel.scrollIntoView({ block: "nearest" });
}
