import type { GridColumn } from './columns';
import type { Cell } from './keys';

export const ROW_HEIGHT = 26;
export const HEADER_HEIGHT = 42;

/** Browsers limit an element's height, Firefox to under 18 million pixels. */
const TALLEST = 10_000_000;

export const clamp = (value: number, most: number): number => Math.max(0, Math.min(value, most));

/**
 * The part of a grid that is in view. Rows that together are taller than an element can be get a scrollbar to a smaller
 * scale, so `top` is kept here, and the element's own position only approximates it.
 */
export class Viewport {
  /** The size of the scrolling element, less its scrollbars. */
  width = $state(0);
  height = $state(0);
  #top = $state(0);
  #left = $state(0);
  /** Where the element was when `#top` was last set. */
  #scrollTop = 0;
  readonly #rowCount: number;
  readonly #columns: () => readonly GridColumn[];
  readonly #gutter: number;

  constructor(rowCount: number, columns: () => readonly GridColumn[], gutter: number) {
    this.#rowCount = rowCount;
    this.#columns = columns;
    this.#gutter = gutter;
  }

  get scrollHeight(): number {
    return Math.min(this.#fullHeight, TALLEST);
  }

  get isScaled(): boolean {
    return this.#fullHeight > TALLEST;
  }

  get top(): number {
    return clamp(this.#top, this.#fullHeight - this.height);
  }

  get rowsPerScreen(): number {
    return Math.max(1, Math.floor((this.height - HEADER_HEIGHT) / ROW_HEIGHT));
  }

  get rows(): number[] {
    const first = Math.floor(this.top / ROW_HEIGHT);
    return Array.from({ length: Math.min(this.rowsPerScreen + 2, this.#rowCount - first) }, (_, row) => first + row);
  }

  /** With a margin, since the browser scrolls sideways before it tells of it. */
  get columns(): GridColumn[] {
    const [from, to] = [this.#left - 300, this.#left + this.width + 300];
    return this.#columns().filter(({ left, width }) => left + width > from && left < to);
  }

  /** The cell at a point of the scrolling element. It may lie outside the view, or the grid. */
  cellAt(x: number, y: number): Cell {
    const left = x + this.#left - this.#gutter;
    return {
      row: Math.floor((y - HEADER_HEIGHT + this.top) / ROW_HEIGHT),
      column: this.#columns().findLastIndex((column) => column.left <= left),
    };
  }

  /** Follows the element after it scrolled. */
  follow({ scrollTop, scrollLeft }: HTMLElement): void {
    this.#left = scrollLeft;
    if (scrollTop === this.#scrollTop) return;
    this.#scrollTop = scrollTop;
    this.#top = scrollTop * this.#scale;
  }

  scrollTo(element: HTMLElement, top: number): void {
    this.#top = top;
    element.scrollTop = this.top / this.#scale;
    this.#scrollTop = element.scrollTop;
  }

  reveal(element: HTMLElement, row: number, { left, width }: GridColumn): void {
    const lowest = (row + 1) * ROW_HEIGHT + HEADER_HEIGHT - this.height;
    this.scrollTo(element, Math.min(Math.max(this.top, lowest), Math.max(0, row) * ROW_HEIGHT));
    element.scrollLeft = Math.min(Math.max(this.#left, left + width + this.#gutter - this.width), left);
  }

  get #fullHeight(): number {
    return HEADER_HEIGHT + this.#rowCount * ROW_HEIGHT;
  }

  get #scale(): number {
    return this.isScaled ? (this.#fullHeight - this.height) / (TALLEST - this.height) : 1;
  }
}
