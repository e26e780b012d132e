// Every crop that is labelled as one face, side by side.
import { getJson } from "../common/api.js";
import { button, find, html } from "../common/dom.js";
import { FACES } from "../common/game/tiles.js";
import { t } from "../words/translate.js";

/** @import { Crop, CropsReply } from "../common/types/dataset.js" */

/**
 * Sets up the dialog of crops, and returns a function that opens it at a face.
 * @param {(pictureNumber: number, tileIndex: number) => unknown} onChosen
 * @param {(action: () => unknown) => unknown} runAction Shows why if an action fails.
 * @returns {(face?: string) => Promise<void>}
 */
export function cropGrid(onChosen, runAction) {
  const dialog = find("#grid", HTMLDialogElement);
  const faceSelect = find("#grid-face", HTMLSelectElement);
  const grid = find("#crops");
  const moreButton = find("#more-crops");

  /** @param {Crop} crop */
  function cropButton({ number, name, revision, place, by }) {
    const src = `api/dataset/pictures/${number}/crops/${place}?${revision}`;
    const image = html("img", { loading: "lazy", src, alt: name });
    const choose = () => {
      dialog.close();
      onChosen(number, place);
    };
    return button(image, choose, { className: by, title: name });
  }

  /** @param {number} after If not 0, the crops after this picture's are added to those shown. */
  async function loadCrops(after = 0) {
    const face = faceSelect.value;
    const query = new URLSearchParams({ face, after: String(after) });
    /** @type {CropsReply} */
    const { crops, more } = await getJson(`dataset/crops?${query}`);
    if (face !== faceSelect.value) return;
    if (!after) grid.replaceChildren();
    grid.append(...crops.map(cropButton));
    moreButton.hidden = !more;
    moreButton.onclick = () => runAction(() => loadCrops(more ?? 0));
  }

  faceSelect.append(
    ...FACES.map((face) => new Option(face)),
    new Option(t("back"), "back"),
    new Option(t("unreadable"), "unreadable"),
  );
  faceSelect.onchange = () => runAction(loadCrops);

  return (face) => {
    if (face) faceSelect.value = face;
    dialog.showModal();
    return loadCrops();
  };
}
