import type { Cell } from './keys';
import { clamp } from './viewport.svelte';

/** Its last row and column are in it. */
export interface Area {
  readonly top: number;
  readonly bottom: number;
  readonly left: number;
  readonly right: number;
}

/** The cell that the keys move, and the area from it back to where the selection began. */
export class Selection {
  active = $state.raw<Cell>({ row: 0, column: 0 });
  /** False until the user has moved or pressed. */
  isChosen = $state(false);
  #anchor = $state.raw<Cell>({ row: 0, column: 0 });
  /** Whole rows or columns, which the active cell need not lie at the end of. */
  #whole = $state.raw<Partial<Area>>({});
  readonly #all: Area;

  constructor(rowCount: number, columnCount: number) {
    this.#all = { top: 0, bottom: rowCount - 1, left: 0, right: columnCount - 1 };
    if (rowCount === 0) this.active = this.#anchor = { row: -1, column: 0 };
  }

  readonly area: Area = $derived.by(() => {
    const [a, b] = [this.#anchor, this.active];
    const [top, bottom] = [Math.max(0, Math.min(a.row, b.row)), Math.max(a.row, b.row)];
    return { top, bottom, left: Math.min(a.column, b.column), right: Math.max(a.column, b.column), ...this.#whole };
  });

  get cellCount(): number {
    const { top, bottom, left, right } = this.area;
    return (bottom - top + 1) * (right - left + 1);
  }

  /** Whole columns are copied with their names. */
  get hasHeader(): boolean {
    return this.#whole.top !== undefined || this.#anchor.row < 0 || this.active.row < 0;
  }

  has(row: number, column: number): boolean {
    const { top, bottom, left, right } = this.area;
    return row >= top && row <= bottom && column >= left && column <= right;
  }

  choose({ row, column }: Cell, extend = false): void {
    this.active = { row: clamp(row + 1, this.#all.bottom + 1) - 1, column: clamp(column, this.#all.right) };
    this.isChosen = true;
    if (!extend) [this.#anchor, this.#whole] = [this.active, {}];
  }

  widen(to: 'rows' | 'columns' | 'all'): void {
    const { top, bottom, left, right } = this.#all;
    this.#whole = to === 'rows' ? { left, right } : to === 'columns' ? { top, bottom } : this.#all;
    this.isChosen = true;
  }
}
