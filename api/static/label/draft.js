import { jsonPost, readReply, request } from "../common/api.js";
import { messageOf } from "../common/values.js";

/** @import { DatasetPicture, Labels } from "../common/types/dataset.js" */

const SAVE_AFTER_MS = 300;
const RETRY_MS = 2000;

/** One picture's labels while they are edited, with undo. They are saved without being asked. */
export class Draft {
  /** @type {string | null} */
  saveError = null;
  /** Someone else has saved this picture since it was opened. */
  isInConflict = false;
  /** @type {Labels[]} */
  #undoStack = [];
  /** @type {Labels[]} */
  #redoStack = [];
  #lastSave = Promise.resolve(true);
  #saveTimer = 0;
  #savedLabels;
  #onChange;

  /**
   * @param {DatasetPicture} picture
   * @param {() => void} onChange
   */
  constructor(picture, onChange) {
    this.picture = picture;
    this.faults = picture.faults;
    /**
     * Replaced whole by each change, and never changed in place.
     * @type {Labels}
     */
    this.labels = { tiles: picture.tiles, status: picture.status };
    this.#savedLabels = this.labels;
    this.#onChange = onChange;
  }

  get isSaved() {
    return this.labels === this.#savedLabels;
  }

  get canUndo() {
    return this.#undoStack.length > 0;
  }

  get canRedo() {
    return this.#redoStack.length > 0;
  }

  /**
   * Changes the labels.
   * @param {Partial<Labels>} changes
   * @param {boolean} joinsLast Undo takes it back with the change before, as in a drag.
   */
  change(changes, joinsLast = false) {
    if (!joinsLast) this.#undoStack.push(this.labels);
    this.#redoStack = [];
    const status = this.labels.status === "unlabelled" ? "proposed" : this.labels.status;
    this.#setLabels({ ...this.labels, status, ...changes });
  }

  undo() {
    this.#restore(this.#undoStack, this.#redoStack);
  }

  redo() {
    this.#restore(this.#redoStack, this.#undoStack);
  }

  /**
   * Saves now, and tells whether that worked. One save runs at a time, since each builds on the
   * last one's revision.
   */
  save() {
    clearTimeout(this.#saveTimer);
    this.#lastSave = this.#lastSave.then(() => this.#send());
    return this.#lastSave;
  }

  /**
   * Ends a conflict by saving these labels over someone else's.
   * @param {DatasetPicture} theirs
   */
  overwrite(theirs) {
    this.picture.revision = theirs.revision;
    this.isInConflict = false;
    return this.save();
  }

  /**
   * @param {Labels[]} from
   * @param {Labels[]} to
   */
  #restore(from, to) {
    const labels = from.pop();
    if (!labels) return;
    to.push(this.labels);
    this.#setLabels(labels);
  }

  /** @param {Labels} labels */
  #setLabels(labels) {
    this.labels = labels;
    clearTimeout(this.#saveTimer);
    this.#saveTimer = setTimeout(() => this.save(), SAVE_AFTER_MS);
    this.#onChange();
  }

  async #send() {
    if (this.isSaved || this.isInConflict) return this.isSaved;
    const sent = this.labels;
    const { number, revision } = this.picture;
    const response = await request(`dataset/pictures/${number}`, jsonPost({ ...sent, revision }));
    try {
      /** @type {DatasetPicture} */
      const saved = await readReply(response);
      this.picture.revision = saved.revision;
      this.faults = saved.faults;
      this.saveError = null;
      this.#savedLabels = sent;
    } catch (error) {
      this.isInConflict = response?.status === 409;
      this.saveError = this.isInConflict ? null : messageOf(error);
      if (!this.isInConflict) this.#saveTimer = setTimeout(() => this.save(), RETRY_MS);
    }
    this.#onChange();
    return this.#savedLabels === sent;
  }
}
