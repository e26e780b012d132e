// The review page: the queue of pictures, and stepping through it without losing a change.
import { html, refill, tell } from "../common/dom.js";
import { controls } from "./controls.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { faceGrid } from "./crop-grid.js";
import { listenToPointers } from "./pointer.js";
import { View, imageAddress } from "./viewport.js";
import "../common/nav.js";
import { answerOf, ask } from "../common/api.js";
import { listed, said, t } from "../words/translate.js";

const node = (id) => document.getElementById(id);
const fetchPicture = (number) => ask(`dataset/pictures/${number}`);
const view = new View(node("sheet"));
const editor = new Editor(view, redraw);
let numbers = [];
let place = 0;
let refusal = null;
let isMoving = false;

async function attempt(act) {
  refusal = null;
  try {
    await act();
  } catch (error) {
    refusal = error.message;
  }
  redraw();
}

// One move at a time, and none while this picture's changes are unsaved.
const moving = (move) => async (...details) => {
  if (isMoving) return;
  isMoving = true;
  try {
    await move(...details);
  } finally {
    isMoving = false;
  }
};
const isSafeToLeave = async () => !editor.draft || await editor.draft.save() && editor.draft.isSaved;

async function open(picture, chosen = -1) {
  if (!numbers.includes(picture.number)) numbers.splice(place + 1, 0, picture.number);
  const image = await View.load(picture);
  if (!await isSafeToLeave()) return false;
  place = numbers.indexOf(picture.number);
  view.show(picture, image);
  node("desk").hidden = false;
  editor.open(new Draft(picture, redraw), chosen);
  node("sheet").dataset.number = picture.number;
  if (numbers[place + 1]) fetchPicture(numbers[place + 1]).then((next) => { new Image().src = imageAddress(next); }, () => {});
  return true;
}

async function openNumber(number, chosen) {
  return await isSafeToLeave() && open(await fetchPicture(number), chosen);
}

async function begin() {
  if (!await isSafeToLeave()) return;
  const { queue, camera } = await ask(`dataset?show=${node("show").value}`);
  [numbers, place, editor.draft] = [queue, 0, null];
  node("snap").hidden = !camera;
  node("empty").hidden = numbers.length > 0;
  if (numbers.length) await openNumber(numbers[0]);
}

// On to the next that still waits, since someone else may be working down the same queue.
async function settle(status) {
  editor.draft.change({ status });
  if (!await isSafeToLeave()) return;
  for (const number of numbers.slice(place + 1)) {
    const picture = await fetchPicture(number);
    if (node("show").value !== "waiting" || ["proposed", "unlabelled"].includes(picture.status)) return open(picture);
  }
  if (node("show").value === "waiting") await begin();
}

async function carry() {
  const { picture, now } = editor.draft;
  const next = await fetchPicture(picture.next_frame);
  if (["confirmed", "enrolled"].includes(next.status)) throw new Error(t("The next frame is confirmed already."));
  if (String(next.size) !== String(picture.size)) throw new Error(t("The next frame is of another size."));
  if (await open(next)) editor.draft.change({ tiles: now.tiles.map((tile) => ({ ...tile, by: "model" })) });
}

async function added(answers) {
  if (!answers.length) return;
  await begin();
  await openNumber((answers.find((each) => each.new) ?? answers[0]).number);
  const dropped = answers.filter((each) => !each.new).length;
  if (dropped) throw new Error(t("Already in the dataset: {0}", dropped));
}

async function upload(files) {
  const [answers, faults] = [[], []];
  for (const file of files) {
    node("status").textContent = t("Adding {0}", file.name);
    const sent = fetch(`api/dataset/pictures?${new URLSearchParams({ name: file.name.slice(-200) })}`, { method: "POST", body: file });
    await sent.catch(() => null).then(answerOf).then((answer) => answers.push(answer), (error) => faults.push(`${file.name}: ${said(error.message)}`));
  }
  await added(answers).catch((error) => faults.push(error.message));
  if (faults.length) throw new Error(listed(faults));
}

function redraw() {
  const { draft } = editor;
  updateControls();
  tell(node("problem"), draft?.trouble ? t("Not saved: {0}", said(draft.trouble)) : refusal && said(refusal));
  node("conflict").hidden = !draft?.isInConflict;
  node("desk").hidden = !draft;
  node("status").textContent = "";
  if (!draft) return;
  const statuses = {
    unlabelled: t("not labelled"), proposed: t("not confirmed"), enrolled: t("enrolled"), confirmed: t("confirmed"), discarded: t("discarded"),
  };
  const about = [t("{0} of {1}", place + 1, numbers.length), draft.picture.name, statuses[draft.now.status]];
  node("status").textContent = listed([...about, draft.isSaved ? t("saved") : t("saving")]);
  view.draw(editor.tiles, draft.isSaved ? draft.faults : [], editor.chosen, editor.chosenPip);
  refill(node("faults"), draft.faults, () => draft.faults.slice(0, 5).map(({ text }) => html("li", "", said(text))));
}

const updateControls = controls(editor, {
  step: moving((by) => numbers[place + by] && openNumber(numbers[place + by])), settle: moving(settle), carry: moving(carry),
}, attempt);
const openGrid = faceGrid((number, chosen) => attempt(moving(() => openNumber(number, chosen))), attempt);
listenToPointers(editor, () => attempt(() => {
  editor.toggleMode("box");
  return editor.propose(true);
}));

const onClick = {
  "open-grid": async () => await isSafeToLeave() && openGrid(editor.draft && editor.tile?.face),
  add: () => node("files").click(),
  snap: async () => added([await ask("dataset/camera", {})]),
  mine: async () => editor.draft.overrule(await fetchPicture(editor.draft.picture.number)),
  theirs: async () => editor.open(new Draft(await fetchPicture(editor.draft.picture.number), redraw)),
};
for (const [id, act] of Object.entries(onClick)) node(id).onclick = () => attempt(act);
node("show").onchange = ({ target }) => attempt(begin).then(() => target.blur());
node("files").onchange = ({ target }) => attempt(() => upload([...target.files])).then(() => { target.value = ""; });
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  attempt(() => upload([...event.dataTransfer.files]));
});
addEventListener("beforeunload", (event) => editor.draft && !editor.draft.isSaved && event.preventDefault());
attempt(begin);
