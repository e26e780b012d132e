// Every crop that is labelled as one face, side by side.
import { button, html } from "../common/dom.js";
import { ask } from "../common/api.js";
import { FACES } from "../common/game/tiles.js";
import { t } from "../words/translate.js";

const node = (id) => document.getElementById(id);

export function faceGrid(onChosen, attempt) {
  const choice = node("grid-face");
  choice.append(...FACES.map((face) => new Option(face)), new Option(t("back"), "back"), new Option(t("unreadable"), "unreadable"));

  function cell({ number, name, revision, place, by }) {
    const crop = Object.assign(html("img", ""), { loading: "lazy", src: `api/dataset/pictures/${number}/crops/${place}?${revision}`, alt: name });
    return Object.assign(button(crop, () => {
      node("grid").close();
      onChosen(number, place);
    }), { className: by, title: name });
  }

  async function fill(after = 0) {
    const face = choice.value;
    const { crops, more } = await ask(`dataset/crops?${new URLSearchParams({ face, after })}`);
    if (face !== choice.value) return;
    node("crops")[after ? "append" : "replaceChildren"](...crops.map(cell));
    Object.assign(node("more-crops"), { hidden: !more, onclick: () => attempt(() => fill(more)) });
  }

  choice.onchange = () => attempt(fill);
  return (face) => {
    if (face) choice.value = face;
    node("grid").showModal();
    return fill();
  };
}
