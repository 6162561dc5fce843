import type { GridColumn } from './columns';
import { moveByKey, type Cell } from './keys';
import type { Selection } from './selection.svelte';
import { HEADER_HEIGHT, type Viewport } from './viewport.svelte';

interface Grid {
  element(): HTMLElement;
  columns(): readonly GridColumn[];
  sort(column: number): void;
  resize(column: number, width: number): void;
  openMenu(column: number): void;
}

const RESIZE_STEP = 24;

const isIn = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

/** What the keys and the pointer do in a grid. */
export class Interaction {
  isDragging = $state(false);
  /** Whether the user has opened or closed the active cell. Otherwise it is open if it is cut short. */
  isOpen = $state<boolean>();
  #pointer = { clientX: 0, clientY: 0 };

  constructor(
    private readonly selection: Selection,
    private readonly viewport: Viewport,
    private readonly grid: Grid,
  ) {}

  goTo(cell: Cell, extend = false): void {
    this.#choose(cell, extend);
    const { row, column } = this.selection.active;
    this.viewport.reveal(
      this.grid.element(),
      row < 0 ? (this.viewport.rows[1] ?? 0) : row,
      this.grid.columns()[column],
    );
  }

  key(event: KeyboardEvent): void {
    if (isIn(event, '[role=menu]')) return;
    const { selection, grid } = this;
    const { key, shiftKey, altKey } = event;
    const { row, column } = selection.active;
    const isCommand = event.ctrlKey || event.metaKey;
    const moved = moveByKey(event, selection.active, this.viewport.rowsPerScreen);
    if (moved) this.goTo(moved, shiftKey);
    else if (altKey && key === 'ArrowDown') this.#openMenu();
    else if (altKey && shiftKey && (key === 'ArrowLeft' || key === 'ArrowRight')) {
      grid.resize(column, grid.columns()[column].width + (key === 'ArrowLeft' ? -RESIZE_STEP : RESIZE_STEP));
    } else if (isCommand && key === 'a') selection.widen('all');
    else if (key === ' ' && (isCommand || shiftKey)) selection.widen(shiftKey ? 'rows' : 'columns');
    else if (key === 'Enter' && !isCommand && !isIn(event, 'button')) {
      if (row < 0) grid.sort(column);
      else this.open();
    } else if (key === 'Escape' && selection.isChosen && this.isOpen !== false) this.close();
    else return;
    event.preventDefault();
    if (!altKey) grid.element().focus();
  }

  open(): void {
    this.selection.choose(this.selection.active);
    this.isOpen = true;
  }

  close(): void {
    this.isOpen = false;
    this.grid.element().focus();
  }

  /** On a scaled scrollbar, the browser's own step would skip rows. */
  wheel(event: WheelEvent): void {
    if (!this.viewport.isScaled || event.ctrlKey || event.shiftKey || isIn(event, '[role=menu]')) return;
    event.preventDefault();
    this.grid.element().scrollLeft += event.deltaX;
    this.viewport.scrollTo(this.grid.element(), this.viewport.top + event.deltaY);
  }

  press(event: PointerEvent): void {
    if (!isIn(event, '[role=gridcell], [data-number]')) return;
    this.#choose(this.#cellAt(event), event.shiftKey);
    if (isIn(event, '[data-number]')) this.selection.widen('rows');
    // A finger scrolls.
    if (event.button !== 0 || event.pointerType === 'touch') return;
    this.grid.element().setPointerCapture(event.pointerId);
    this.isDragging = true;
    this.#pointer = event;
    requestAnimationFrame(this.#scrollOn);
  }

  drag(event: PointerEvent): void {
    this.#pointer = event;
    if (this.isDragging) this.#extend();
  }

  release(): void {
    this.isDragging = false;
  }

  /** With Ctrl or Shift it selects columns, and otherwise sorts. */
  pressHeader({ shiftKey, ctrlKey, metaKey }: MouseEvent, column: number): void {
    this.#choose({ row: -1, column }, shiftKey);
    if (shiftKey || ctrlKey || metaKey) this.selection.widen('columns');
    else this.grid.sort(column);
  }

  /** A right click, a long press or the menu key. */
  menu(event: MouseEvent): void {
    event.preventDefault();
    if (isIn(event, '[role=menu]')) return;
    if (isIn(event, '[role=columnheader]')) this.#choose({ row: -1, column: this.#cellAt(event).column }, false);
    // The end of a press would dismiss a menu that is already open.
    if (event.buttons) addEventListener('pointerup', () => this.#openMenu(), { once: true });
    else this.#openMenu();
  }

  #openMenu(): void {
    this.goTo(this.selection.active, true);
    this.viewport.follow(this.grid.element());
    this.grid.openMenu(this.selection.active.column);
  }

  #choose(cell: Cell, extend: boolean): void {
    this.selection.choose(cell, extend);
    this.isOpen ||= undefined;
  }

  #cellAt({ clientX, clientY }: Pick<MouseEvent, 'clientX' | 'clientY'>): Cell {
    const { left, top } = this.grid.element().getBoundingClientRect();
    const { row, column } = this.viewport.cellAt(clientX - left, clientY - top);
    return { row: Math.max(0, row), column };
  }

  #extend(): void {
    const [cell, { row, column }] = [this.#cellAt(this.#pointer), this.selection.active];
    if (cell.row !== row || cell.column !== column) this.#choose(cell, true);
  }

  /** A drag past an edge scrolls, the faster the further it is. */
  readonly #scrollOn = (): void => {
    const element = this.grid.element();
    if (!this.isDragging || !element?.isConnected) return;
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const past = (at: number, from: number, to: number): number => (Math.min(0, at - from) + Math.max(0, at - to)) / 2;
    const [x, y] = [
      past(this.#pointer.clientX, left, right - 8),
      past(this.#pointer.clientY, top + HEADER_HEIGHT, bottom - 8),
    ];
    if (x !== 0 || y !== 0) {
      element.scrollLeft += x;
      this.viewport.scrollTo(element, this.viewport.top + y);
      this.#extend();
    }
    requestAnimationFrame(this.#scrollOn);
  };
}
