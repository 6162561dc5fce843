import { inSteps, STEP_ROWS, type Work } from '../../core/work';
import type { States } from '../aggregate/states';
import type { Position } from './partition';

const FAN_OUT = 8;

/** States of ever larger blocks of a partition's rows, so that any stretch takes a few merges. */
export class SegmentTree {
  /** Level `i` has a state for every `FAN_OUT ** (i + 1)` rows. */
  readonly #levels: number[] = [];
  /** For each level, the stretch of its nodes that was last asked for, and their state. Frames mostly move little. */
  readonly #latest: { from: number; to: number; readonly state: number }[] = [];

  constructor(
    private readonly states: States,
    private readonly position: Position,
  ) {}

  get isBuilt(): boolean {
    return this.#levels.length > 0;
  }

  *build(): Work {
    const { states } = this;
    for (const latest of this.#latest) latest.to = 0;
    for (let count = Math.floor(this.position.size / FAN_OUT); count > 0; count = Math.floor(count / FAN_OUT)) {
      const nodes = states.allocate(count);
      const fill = (from: number, to: number): void => {
        for (let i = from; i < to; i++)
          this.#take(nodes + i * states.size, this.#levels.length, i * FAN_OUT, (i + 1) * FAN_OUT);
      };
      yield* inSteps(count, fill, STEP_ROWS / FAN_OUT);
      this.#levels.push(nodes);
    }
  }

  /** Takes the rows from `from` up to `to` into a state, in their order. Higher up, those count nodes. */
  aggregate(state: number, from: number, to: number, height = 0): void {
    const first = Math.ceil(from / FAN_OUT);
    const end = Math.floor(to / FAN_OUT);
    if (first >= end) return this.#take(state, height, from, to);
    this.#take(state, height, from, first * FAN_OUT);
    const { states } = this;
    const latest = (this.#latest[height] ??= { from: 0, to: 0, state: states.allocate(1) });
    if (latest.from !== first || latest.to !== end) {
      states.clear(latest.state);
      this.aggregate(latest.state, first, end, height + 1);
      latest.from = first;
      latest.to = end;
    }
    states.merge(state, latest.state, latest.state + states.size);
    this.#take(state, height, end * FAN_OUT, to);
  }

  release(): void {
    if (this.isBuilt) for (const nodes of this.#levels.splice(0)) this.states.free(nodes);
  }

  #take(state: number, height: number, from: number, to: number): void {
    const { states, position } = this;
    if (from === to) return;
    if (height === 0) return states.update(state, position.addressOf(from), position.addressOf(to));
    const nodes = this.#levels[height - 1];
    states.merge(state, nodes + from * states.size, nodes + to * states.size);
  }
}
