import type { Extent } from './extent';
import type { Picture, Spot } from './picture';
import type { Pick, Range } from './spec';

export interface Handlers {
  /** A drag, or Shift with the arrows and then Enter. */
  onbrush?: (range: Range) => void;
  /** A click, a tap or Enter. */
  onpick?: (pick: Pick) => void;
}

/** A press that moves less is a click. */
const LEAST_DRAG = 6;

/** What the pointer or the keys point to in a chart. It keeps its place when the chart is drawn anew. */
export class Cursor {
  brushed = $state.raw<Extent>();
  #at = $state.raw<{ start: number; index: number }>();
  #pressedAt?: number;
  #anchor?: Spot;
  readonly #picture: () => Picture | undefined;
  readonly #handlers: () => Handlers;

  constructor(picture: () => Picture | undefined, handlers: () => Handlers) {
    this.#picture = picture;
    this.#handlers = handlers;
  }

  get spot(): Spot | undefined {
    return this.#at && this.#columnAt(this.#at.start)?.[this.#at.index];
  }

  get canBrush(): boolean {
    return this.#handlers().onbrush !== undefined && this.#picture()?.canBrush === true;
  }

  press(event: PointerEvent & { currentTarget: Element }): void {
    if (event.button !== 0) return;
    this.clear();
    this.move(event);
    this.#pressedAt = event.offsetX;
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  move({ offsetX, offsetY }: PointerEvent): void {
    const [picture, from] = [this.#picture(), this.#pressedAt];
    this.#pointTo(picture?.nearest(offsetX, offsetY));
    if (from === undefined || !this.canBrush) return;
    this.brushed = Math.abs(offsetX - from) < LEAST_DRAG ? undefined : picture?.extentBetween(from, offsetX);
  }

  release(): void {
    if (this.#pressedAt !== undefined) this.#report();
  }

  key(event: KeyboardEvent): void {
    const picture = this.#picture();
    if (!picture || event.altKey || event.ctrlKey || event.metaKey) return;
    const { columns, scene } = picture;
    const [back, on, ...sideways] = scene.horizontal
      ? ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight']
      : ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'];
    const { spot } = this;
    const at = columns.findIndex(([{ start }]) => start === spot?.start);
    const places: Partial<Record<string, number>> = { [back]: at - 1, [on]: at + 1, Home: 0, End: columns.length - 1 };
    const place = places[event.key];
    if (place !== undefined) {
      const column = columns[Math.max(0, Math.min(place, columns.length - 1))];
      const next =
        column?.find(({ series, y1 }) => series === spot?.series && (!scene.value || y1 === spot.y1)) ?? column?.[0];
      this.#pointTo(next);
      this.#anchor = event.shiftKey && this.canBrush ? (this.#anchor ?? spot ?? next) : undefined;
      this.brushed = this.#anchor && picture.extentFrom(this.#anchor, next);
    } else if (sideways.includes(event.key) && this.#at && at >= 0) {
      this.#pointTo(columns[at].at((this.#at.index + (event.key === sideways[0] ? -1 : 1)) % columns[at].length));
    } else if (event.key === 'Enter' || event.key === ' ') this.#report();
    else if (event.key === 'Escape' && spot) this.clear();
    else return;
    event.preventDefault();
  }

  clear(): void {
    this.#at = this.brushed = this.#pressedAt = this.#anchor = undefined;
  }

  #columnAt(place: number): Spot[] | undefined {
    return this.#picture()?.columns.find(([{ start }]) => start === place);
  }

  #pointTo(spot: Spot | undefined): void {
    this.#at = spot && { start: spot.start, index: this.#columnAt(spot.start)?.indexOf(spot) ?? 0 };
  }

  #report(): void {
    const [{ brushed, spot }, picture, { onbrush, onpick }] = [this, this.#picture(), this.#handlers()];
    this.brushed = this.#pressedAt = this.#anchor = undefined;
    // After a zoom, the place that was pointed to is no longer under the finger.
    if (brushed) this.#at = undefined;
    if (picture && brushed) onbrush?.(picture.rangeOf(brushed));
    else if (picture && spot) onpick?.(picture.pickOf(spot));
  }
}
