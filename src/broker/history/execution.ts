import type { Figures, LinkedModule, Stretch, Tally } from '../../exec/protocol';
import { unpackFigures, type PackedFigures } from '../../exec/figures';
import { MOST_STRETCHES } from '../../exec/meter';
import type { Plan } from '../../plan/logical';
import type { PhysicalPlan } from '../../plan/physical/operators';
import type { TreeTask } from '../profile';

interface LeafFigures extends Figures {
  readonly stretches: Stretch[];
}

/** One plan's run on the leaves, as they report it. It is put into words only if someone looks, or when it is stored. */
export class Execution {
  readonly leaves: LeafFigures[] = [];
  /** Those of a serving tree. */
  readonly tasks: TreeTask[] = [];
  /** Where the tuning keeps them. */
  readonly modules: LinkedModule[] = [];
  /** What all leaves run together, where there is no such tree. */
  physical?: PhysicalPlan;
  isComplete = false;
  /** On the clock of `performance.now()`. */
  readonly began = performance.now();
  ended?: number;

  /** `planned` is the same tree as `plan`, with the files that their paths have ruled out. */
  constructor(
    readonly plan: Plan,
    readonly planned: Plan,
  ) {}

  /** Forgets what an earlier way of running the plan has reported. */
  begin(physical?: PhysicalPlan): void {
    this.physical = physical;
    this.leaves.length = this.tasks.length = 0;
  }

  /** For one of many tasks on a leaf, which began at some time on the clock of `performance.now()`. */
  addStretches(leaf: number, packed: PackedFigures, began: number): void {
    const { stretches } = unpackFigures(packed);
    const shift = began - this.began;
    const known = (this.leaves[leaf] ??= { tallies: new Map(), stretches: [], isCut: false });
    const room = Math.max(0, MOST_STRETCHES - known.stretches.length);
    for (const stretch of stretches.slice(0, room))
      known.stretches.push({ ...stretch, start: stretch.start + shift, end: stretch.end + shift });
    if (stretches.length > room) this.leaves[leaf] = { ...known, isCut: true };
  }

  /** Follows `addStretches`, once the task has ended. */
  addTallies(leaf: number, packed: PackedFigures, leftOut?: ReadonlySet<unknown>): void {
    const tallies = new Map(this.leaves[leaf].tallies);
    for (const [node, { sink, isRepeated, ...counts }] of unpackFigures(packed).tallies) {
      if (leftOut?.has(node)) continue;
      const sum: Tally = { sink, isRepeated, ...tallies.get(node) };
      for (const name of Object.keys(counts) as (keyof typeof counts)[])
        sum[name] = (sum[name] ?? 0) + (counts[name] ?? 0);
      tallies.set(node, sum);
    }
    this.leaves[leaf] = { ...this.leaves[leaf], tallies };
  }

  note(leaf: number, packed: PackedFigures): void {
    const figures = unpackFigures(packed);
    const stretches = this.leaves[leaf]?.stretches ?? [];
    stretches.push(...figures.stretches);
    this.leaves[leaf] = { ...figures, stretches };
  }
}
