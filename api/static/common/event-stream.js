// The server's events. An EventSource can go silent for good, so silence reopens it.
import { ask } from "./api.js";
import { said, t } from "../words/translate.js";

const SILENCE_MS = 4000;
const NO_CONTACT = t("No contact with the server. Reconnecting; nothing below is live.");
export const TROUBLES = {
  lost: t("Camera lost"),
  dark: t("The picture is dark"),
  frozen: t("The picture is frozen"),
  failed: t("Reading has stopped"),
  no_database: t("The pit's database cannot be reached"),
};

function trouble({ status, problem }) {
  if (!TROUBLES[status]) return null;
  return t("{0}. Nothing below is live.", problem ? t("{0}: {1}", TROUBLES[status], said(problem)) : TROUBLES[status]);
}

// `handlers` are by event name. `onTrouble` is given a message, or null when all is well.
export function listen(view, handlers, onTrouble) {
  let source;
  let watchdog;
  let after = "";

  function heard() {
    clearTimeout(watchdog);
    watchdog = setTimeout(open, SILENCE_MS);
  }

  function open() {
    if (source) {
      source.close();
      onTrouble(NO_CONTACT);
    }
    clearTimeout(watchdog);
    // A browser allows six connections to a server: a hidden tab gives its one back.
    if (document.hidden) return;
    source = new EventSource(`api/events?${new URLSearchParams({ view, after })}`);
    for (const [name, handle] of Object.entries({ heartbeat() {}, ...handlers })) {
      source.addEventListener(name, (event) => {
        heard();
        after = event.lastEventId || after;
        const fields = JSON.parse(event.data);
        if (name === "state") onTrouble(trouble(fields));
        handle(fields);
      });
    }
    source.addEventListener("error", () => {
      onTrouble(NO_CONTACT);
      // An EventSource does not say why it failed. If the login has ended, this finds out.
      ask("me").catch(() => {});
    });
    heard();
  }

  document.addEventListener("visibilitychange", open);
  open();
}
