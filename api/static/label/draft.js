// One picture's labels while they are edited: undo, and saving without being asked.
import { answerOf } from "../common/api.js";

const SAVE_AFTER_MS = 300;
const RETRY_MS = 2000;

export class Draft {
  faults = [];
  trouble = null; // why it is not saved
  isInConflict = false;
  #past = [];
  #future = [];
  #saving = Promise.resolve();
  #saved;
  #timer;

  constructor(picture, onChange) {
    Object.assign(this, { picture, onChange, faults: picture.faults });
    this.now = this.#saved = { tiles: picture.tiles, status: picture.status };
  }

  get isSaved() { return this.now === this.#saved; }
  get canUndo() { return this.#past.length > 0; }
  get canRedo() { return this.#future.length > 0; }

  // A drag is many changes and one step to undo, so all but its first are `continued`.
  change(changes, continued = false) {
    if (!continued) this.#past.push(this.now);
    this.#future = [];
    const status = this.now.status === "unlabelled" ? "proposed" : this.now.status;
    this.#become({ ...this.now, status, ...changes });
  }

  undo() { this.#travel(this.#past, this.#future); }
  redo() { this.#travel(this.#future, this.#past); }

  // Gives whether all is saved. One save runs at a time, since each builds on the last one's revision.
  save() {
    clearTimeout(this.#timer);
    this.#saving = this.#saving.then(() => this.#send());
    return this.#saving;
  }

  overrule(theirs) {
    this.picture.revision = theirs.revision;
    this.isInConflict = false;
    return this.save();
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.now);
    this.#become(from.pop());
  }

  #become(state) {
    this.now = state;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), SAVE_AFTER_MS);
    this.onChange();
  }

  async #send() {
    if (this.isSaved || this.isInConflict) return this.isSaved;
    const sent = this.now;
    const body = JSON.stringify({ ...sent, revision: this.picture.revision });
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body };
    const response = await fetch(`api/dataset/pictures/${this.picture.number}`, request).catch(() => null);
    try {
      const { revision, faults } = await answerOf(response);
      this.picture.revision = revision;
      Object.assign(this, { faults, trouble: null });
      this.#saved = sent;
    } catch (error) {
      this.isInConflict = response?.status === 409;
      this.trouble = this.isInConflict ? null : error.message;
      if (!this.isInConflict) this.#timer = setTimeout(() => this.save(), RETRY_MS);
    }
    this.onChange();
    return this.#saved === sent;
  }
}
