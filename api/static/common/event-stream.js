// The server's events. An EventSource can go silent for good, so silence reopens it.
import { t, translateMessage } from "../words/translate.js";
import { getJson } from "./api.js";

/** @import { EventHandlers, Streams } from "./types/session.js" */

const MAX_SILENCE_MS = 4000;
const NO_CONTACT = t("No contact with the server. Reconnecting; nothing below is live.");

/** The words for each status under which nothing is live. */
export const TROUBLES = new Map([
  ["lost", t("Camera lost")],
  ["dark", t("The picture is dark")],
  ["frozen", t("The picture is frozen")],
  ["failed", t("Reading has stopped")],
  ["no_database", t("The pit's database cannot be reached")],
]);

/**
 * Words a status with its cause, or returns null if it is no trouble.
 * @param {string} status
 * @param {string | null} [problem]
 */
export function troubleText(status, problem) {
  const trouble = TROUBLES.get(status);
  if (!trouble) return null;
  return problem ? t("{0}: {1}", trouble, translateMessage(problem)) : trouble;
}

/**
 * Follows one view of the server's events for as long as the page is open.
 * @template {keyof Streams} View
 * @param {View} view
 * @param {EventHandlers<Streams[View]>} handlers By the event's name.
 * @param {(message: string | null) => void} onTrouble Is given null when all is well.
 */
export function listenToEvents(view, handlers, onTrouble) {
  /** @type {EventSource | null} */
  let source = null;
  let watchdog = 0;
  let lastEventId = "";

  function resetWatchdog() {
    clearTimeout(watchdog);
    watchdog = setTimeout(connect, MAX_SILENCE_MS);
  }

  /** @param {MessageEvent<string>} event */
  function receive(event) {
    resetWatchdog();
    lastEventId = event.lastEventId || lastEventId;
    const fields = JSON.parse(event.data);
    if (event.type === "state") {
      const trouble = troubleText(fields.status, fields.problem);
      onTrouble(trouble && t("{0}. Nothing below is live.", trouble));
    }
    handlers[/** @type {keyof Streams[View]} */ (event.type)]?.(fields);
  }

  function connect() {
    if (source) {
      source.close();
      onTrouble(NO_CONTACT);
    }
    clearTimeout(watchdog);
    // A browser allows six connections to a server: a hidden tab gives its one back.
    if (document.hidden) return;

    source = new EventSource(`api/events?${new URLSearchParams({ view, after: lastEventId })}`);
    for (const name of ["heartbeat", ...Object.keys(handlers)]) {
      source.addEventListener(name, receive);
    }
    source.addEventListener("error", () => {
      onTrouble(NO_CONTACT);
      // An EventSource does not say why it failed. If the login has ended, this finds out.
      getJson("me").catch(() => {});
    });
    resetWatchdog();
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}
