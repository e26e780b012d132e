// Making a case of a photo or a video: the server proposes seats, and a person checks them.
import { loadPicture, seenTiles } from "../common/evidence/tile-crops.js";
import { button, html, tell } from "../common/dom.js";
import { handEditor, startingFaces } from "../common/evidence/hand-editor.js";
import "../common/nav.js";
import { showPicture } from "../common/game/camera-picture.js";
import { answerOf, ask, offerRules } from "../common/api.js";
import { signature } from "../common/evidence/signature-fields.js";
import { said, t } from "../words/translate.js";

const MOST_BYTES = 500_000_000;
const node = (id) => document.getElementById(id);
const signed = signature();
let upload;
let moment;
let seats = [];
let named = 0;

const attempt = (step) => async (event) => {
  event?.preventDefault?.();
  tell(node("problem"), null);
  node("note").textContent = t("Reading");
  document.querySelector("main").inert = true;
  try {
    await step(event);
  } catch (error) {
    tell(node("problem"), said(error.message));
    node("problem").scrollIntoView({ block: "nearest" });
  }
  document.querySelector("main").inert = false;
  node("note").textContent = upload && !seats.length ? t("No tiles were found.") : "";
};

function redraw() {
  node("case-seats").replaceChildren(...seats.map(({ card }) => card));
  const areas = seats.filter(({ time, tiles }) => time === moment.time && tiles.length).map(({ name, tiles }) => {
    const corners = tiles.flatMap((place) => moment.tiles[place].corners);
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => [Math.min, Math.max].map((end) =>
      end(...corners.map((corner) => corner[axis])) / moment.size[axis]));
    return { seat: name.value, area: [[left, top], [right, top], [right, bottom], [left, bottom]] };
  });
  return showPicture(document.querySelector(".picture"), moment, areas);
}

function addSeat(picture, { tiles, groups, doubt }) {
  const seen = tiles.map((place) => moment.tiles[place]);
  const number = String(++named);
  const editor = handEditor(number, startingFaces(groups, seen, moment.tiles_each));
  const name = Object.assign(html("input", ""), { value: number, size: 6, maxLength: 40, required: true, oninput: redraw });
  const banks = Object.assign(html("input", ""), { type: "radio", name: "banker", required: true });
  // A guess must not pass for a reading, so a doubtful seat is judged only on a person's word.
  const vouched = Object.assign(html("input", ""), { type: "checkbox", checked: !doubt });
  const seat = { name, banks, tiles, time: moment.time, faces: String(seen.map(({ face }) => face).sort()), hands: () => (vouched.checked ? editor.text() : null) };
  const remove = button(t("Remove"), () => redraw(seats = seats.filter((other) => other !== seat)));
  seat.card = html("article", `seat recorded ${doubt ? "unsure" : ""}`,
    html("div", "stack",
      html("div", "actions", html("label", "", t("Name"), " ", name), html("label", "tick", banks, t("Banker")), remove),
      picture ? seenTiles(picture, moment.size, seen) : "", editor.node,
      doubt ? html("p", "reason", t("Unsure: {0}.", said(doubt))) : "",
      doubt ? html("label", "tick", vouched, t("The tiles and groups above are right")) : ""));
  seats.push(seat);
}

async function take(answer) {
  moment = answer;
  const picture = await loadPicture(moment.picture);
  const known = new Set(seats.map(({ faces }) => faces));
  const isNew = ({ tiles }) => !known.has(String(tiles.map((place) => moment.tiles[place].face).sort()));
  for (const seat of moment.seats.filter(isNew)) addSeat(picture, seat);
  Object.assign(node("time"), { value: moment.time, max: moment.seconds });
  node("moments").hidden = !moment.seconds;
  node("work").hidden = false;
  await redraw();
}

const send = attempt(async (file) => {
  if (file.size > MOST_BYTES) throw new Error("the upload is over 500 MB");
  const query = new URLSearchParams({ rules: node("rules").value, name: file.name.slice(-8) });
  const answer = await answerOf(await fetch(`api/uploads?${query}`, { method: "POST", body: file }).catch(() => null));
  [upload, seats, named] = [answer.upload, [], 0];
  await take(answer);
});

const readMoment = (time) => ask(`uploads/${upload}/moment`, { rules: node("rules").value, time }).then(take);

node("signature").append(...signed.labels);
node("file").onchange = ({ target }) => target.files[0] && send(target.files[0]);
node("read").onclick = attempt(() => readMoment(Number(node("time").value)));
node("add").onclick = () => redraw(addSeat(null, { tiles: [], groups: [] }));
node("rules").onchange = attempt(async () => {
  [seats, named] = [[], 0];
  if (upload) await readMoment(moment.time);
});
node("case").onsubmit = attempt(async () => {
  const { round } = await ask(`uploads/${upload}/case`, {
    ...signed.given(),
    rules: node("rules").value,
    banker: seats.find(({ banks }) => banks.checked)?.name.value ?? "",
    seats: seats.map(({ name, time, tiles, hands }) => ({ name: name.value, time, tiles, hands: hands() })),
  });
  location.assign(`round?n=${round}`);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.files[0]) send(event.dataTransfer.files[0]);
});
await offerRules(node("rules"));
const dropped = history.state?.file;
history.replaceState(null, "");
if (dropped) send(dropped);
