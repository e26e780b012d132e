// A dropped or chosen photo, read apart from the game in play.
import { html } from "./dom.js";
import { showPicture } from "./picture.js";
import { roundCards, tileList } from "./round.js";
import { answerOf } from "./server.js";

const dialog = document.querySelector("#photo");
const note = document.querySelector("#photo-note");
const bankerChoice = document.querySelector("#banker");
const [figure, panel] = dialog.querySelector(".board").children;
let latestRequest = 0;

async function send(file, banker) {
  const query = banker ? `?${new URLSearchParams({ banker })}` : "";
  const response = await fetch(`api/read${query}`, { method: "POST", body: file }).catch(() => {
    throw new Error("the server did not take it. Is it running, and is the file under 64 MB?");
  });
  return answerOf(response);
}

function summary({ tiles, round }) {
  const unsure = tiles.filter((tile) => tile.status !== "sure").length;
  if (!tiles.length) return "No tiles were found.";
  const count = `${tiles.length} ${tiles.length === 1 ? "tile" : "tiles"}, ${unsure} unsure.`;
  return round ? `${count} Verdicts hold only if the seats' outlines and the banker fit this photo.` : count;
}

async function read(file, areas) {
  const request = ++latestRequest;
  figure.replaceChildren();
  panel.replaceChildren();
  note.textContent = "Reading";
  try {
    const answer = await send(file, bankerChoice.value);
    if (request !== latestRequest) return;
    note.textContent = summary(answer);
    await showPicture(figure, answer, areas);
    const judged = answer.round?.seats.length ? roundCards(answer.round) : [];
    panel.replaceChildren(...judged, html("h2", "", "Every tile"), tileList(answer.tiles));
  } catch (error) {
    if (request === latestRequest) note.textContent = `Not read: ${error.message}`;
  }
}

export function acceptPhotos(currentState) {
  function open(file) {
    if (!file) return;
    const { areas = [], banker } = currentState() ?? {};
    bankerChoice.replaceChildren(...areas.map(({ seat }) => new Option(seat, seat)));
    bankerChoice.value = banker ?? "";
    bankerChoice.onchange = () => read(file, areas);
    document.querySelector("#banker-choice").hidden = !areas.length;
    document.querySelector("#photo-name").textContent = file.name;
    if (!dialog.open) dialog.showModal();
    read(file, areas);
  }

  const picker = document.querySelector("#file");
  document.querySelector("#choose").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    open(picker.files[0]);
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  });
}
