// The live table.
import { html } from "./dom.js";
import { acceptPhotos } from "./photo.js";
import { showPicture } from "./picture.js";
import { roundCards, tileList } from "./round.js";
import { listen } from "./stream.js";

const SOURCES = {
  none: "No camera",
  picture: "A still picture",
  video: "A recording",
  camera: "Live camera",
  rendered: "Demo: these rounds are rendered, and read by the real models",
};

const live = document.querySelector("#live");
const [figure, panel] = live.children;
const alarm = document.querySelector("#alarm");
let state;
let panelKey;

function raise(message) {
  alarm.textContent = message ?? "";
  alarm.hidden = !message;
  live.classList.toggle("stale", Boolean(message));
}

function trouble({ status, problem }) {
  if (status === "lost") return "No picture from the camera. Trying again; nothing below is live.";
  return status === "failed" ? `Reading has stopped: ${problem}` : null;
}

function panelContent({ areas, round, cleared, tiles, picture, first_banker: banker }) {
  if (round) {
    const title = `Round ${round.round}${cleared ? " is over. Waiting for the next" : ""}`;
    return [html("h2", "", title), ...roundCards(round)];
  }
  if (!picture) return [];
  if (areas.length) return [html("p", "hint", `Waiting for tiles to be shown. The banker is ${banker}.`)];
  return [html("p", "hint", "Tiles are only read. Start with --table to judge them."), tileList(tiles)];
}

function show(next) {
  state = next;
  const ended = state.source === "video" && state.status === "ended" ? ", which has ended" : "";
  document.querySelector("#status").textContent = SOURCES[state.source] + ended;
  raise(trouble(state));
  if (state.picture) {
    showPicture(figure, state, state.areas);
  } else {
    const hint = state.source === "none" ? "Drop a photo of tiles here" : "Waiting for a picture";
    figure.replaceChildren(html("p", "hint", hint));
  }
  // Rebuilt only when it changes, or a screen reader would repeat it with every frame.
  const content = panelContent(state);
  const key = content.map((node) => node.outerHTML).join("");
  if (key !== panelKey) panel.replaceChildren(...content);
  panelKey = key;
  panel.classList.toggle("cleared", state.cleared);
}

listen(show, () => raise("No contact with the server. Reconnecting; nothing below is live."));
acceptPhotos(() => state);
