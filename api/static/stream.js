// The server's events. An EventSource can go silent for good, so silence reopens it.

const SILENCE_MS = 4000;

export function listen(onState, onStale) {
  let source;
  let watchdog;

  function heard() {
    clearTimeout(watchdog);
    watchdog = setTimeout(open, SILENCE_MS);
  }

  // Every state is whole, so nothing has to be caught up after a gap.
  function open() {
    if (source) {
      source.close();
      onStale();
    }
    clearTimeout(watchdog);
    // A browser allows six connections to a server: a hidden tab gives its one back.
    if (document.hidden) return;
    source = new EventSource("api/events");
    source.addEventListener("state", (event) => {
      heard();
      onState(JSON.parse(event.data));
    });
    source.addEventListener("heartbeat", heard);
    source.addEventListener("error", onStale);
    heard();
  }

  document.addEventListener("visibilitychange", open);
  open();
}
