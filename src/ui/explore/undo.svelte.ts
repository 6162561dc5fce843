import { untrack } from 'svelte';

const STEPS_KEPT = 200;

/** Remembers the values that a piece of state has had, whoever changed it. Make it while a component starts. */
export class Undo<Value> {
  #past = $state.raw<readonly Value[]>([]);
  #future = $state.raw<readonly Value[]>([]);
  #present?: Value;
  /** A value that is on its way back, and so is no new step. */
  #isTravelling = false;
  readonly #write: (value: Value) => void;

  constructor(read: () => Value, write: (value: Value) => void) {
    this.#write = write;
    $effect.pre(() => {
      const [before, value] = [this.#present, read()];
      this.#present = value;
      if (this.#isTravelling) this.#isTravelling = false;
      else if (before && JSON.stringify(before) !== JSON.stringify(value)) untrack(() => this.#record(before));
    });
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  undo(): void {
    [this.#past, this.#future] = this.#travel(this.#past, this.#future);
  }

  redo(): void {
    [this.#future, this.#past] = this.#travel(this.#future, this.#past);
  }

  /** Ctrl+Z, and with Shift its opposite, except where they belong to a text field or a dialog. */
  onkeydown(event: KeyboardEvent): void {
    const isElsewhere =
      event.target instanceof Element &&
      event.target.closest('dialog, :popover-open, textarea, [type=text], [type=search]');
    if (event.key.toLowerCase() !== 'z' || !(event.ctrlKey || event.metaKey) || isElsewhere) return;
    event.preventDefault();
    if (event.shiftKey) this.redo();
    else this.undo();
  }

  #record(before: Value): void {
    [this.#past, this.#future] = [[...this.#past.slice(-STEPS_KEPT), before], []];
  }

  #travel(from: readonly Value[], to: readonly Value[]): [readonly Value[], readonly Value[]] {
    const [value, left] = [from.at(-1), this.#present];
    if (!value || !left) return [from, to];
    this.#isTravelling = true;
    this.#write(value);
    return [from.slice(0, -1), [...to, left]];
  }
}
