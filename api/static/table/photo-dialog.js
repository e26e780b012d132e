// A dropped or chosen photo, read apart from the game in play.
import { html } from "../common/dom.js";
import { showPicture } from "../common/game/camera-picture.js";
import { roundCards, tileList } from "../common/game/seat-cards.js";
import { answerOf } from "../common/api.js";
import { said, t } from "../words/translate.js";

const dialog = document.querySelector("#photo");
const note = document.querySelector("#photo-note");
const bankerChoice = document.querySelector("#banker");
const [figure, panel] = dialog.querySelector(".board").children;
let latestRequest = 0;

async function send(file, banker) {
  const query = banker ? `?${new URLSearchParams({ banker })}` : "";
  const response = await fetch(`api/read${query}`, { method: "POST", body: file }).catch(() => {
    throw new Error(t("the server did not take it. Is it running, and is the file under 64 MB?"));
  });
  return answerOf(response);
}

function summary({ tiles, round }) {
  const unsure = tiles.filter((tile) => tile.status !== "sure").length;
  if (!tiles.length) return t("No tiles were found.");
  const count = t("Tiles: {0}. Unsure: {1}.", tiles.length, unsure);
  return round ? `${count} ${t("Verdicts hold only if the seats' outlines and the banker fit this photo.")}` : count;
}

async function read(file, areas) {
  const request = ++latestRequest;
  figure.replaceChildren();
  panel.replaceChildren();
  note.textContent = t("Reading");
  try {
    const answer = await send(file, bankerChoice.value);
    if (request !== latestRequest) return;
    note.textContent = summary(answer);
    await showPicture(figure, answer, areas);
    const judged = answer.round?.seats.length ? roundCards(answer.round) : [];
    panel.replaceChildren(...(judged.length ? [html("h2", "unseen", t("Seats"))] : []), ...judged, html("h2", "", t("Every tile")), tileList(answer.tiles));
  } catch (error) {
    if (request === latestRequest) note.textContent = t("Not read: {0}", said(error.message));
  }
}

// Gives the function that opens the file picker.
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
  picker.addEventListener("change", () => {
    open(picker.files[0]);
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  });
  return () => picker.click();
}
