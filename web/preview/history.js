const MAX_UNDO_STEPS = 500;

/** The look that is being edited, with undo and redo. */
export class LookHistory {
  #states;
  #index = 0;
  #gesture = null;

  constructor(look) {
    this.#states = [look];
  }

  /** A list of {type, muted, comments, settings}. It must not be modified. */
  get look() {
    return this.#states[this.#index];
  }

  get canUndo() {
    return this.#index > 0;
  }

  get canRedo() {
    return this.#index + 1 < this.#states.length;
  }

  /** Lets `change` modify a copy of the look. Successive changes of one `gesture`, such as a drag, are one step. */
  editLook(change, gesture = null) {
    const look = structuredClone(this.look);
    change(look);
    if (JSON.stringify(look) === JSON.stringify(this.look)) return;
    const isContinued = gesture !== null && gesture === this.#gesture;
    this.#states = [...this.#states.slice(0, this.#index + (isContinued ? 0 : 1)), look].slice(-MAX_UNDO_STEPS);
    this.#index = this.#states.length - 1;
    this.#gesture = gesture;
  }

  endGesture() {
    this.#gesture = null;
  }

  /** `step` is -1 to undo and 1 to redo. */
  moveBy(step) {
    if (step < 0 ? this.canUndo : this.canRedo) this.#index += step;
    this.endGesture();
  }
}
