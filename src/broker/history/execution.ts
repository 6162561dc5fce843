import type { Figures, Stretch } from '../../exec/protocol';
import type { Plan } from '../../plan/logical';

interface LeafFigures extends Figures {
  readonly stretches: Stretch[];
}

/** One plan's run on the leaves, as they report it. It is put into words only if someone looks, or when it is stored. */
export class Execution {
  readonly leaves: LeafFigures[] = [];
  isComplete = false;
  /** On the clock of `performance.now()`. */
  readonly began = performance.now();
  ended?: number;

  /** `planned` is the same tree as `plan`, with the files that their paths have ruled out. */
  constructor(
    readonly plan: Plan,
    readonly planned: Plan,
  ) {}

  note(leaf: number, figures: Figures): void {
    const stretches = this.leaves[leaf]?.stretches ?? [];
    stretches.push(...figures.stretches);
    this.leaves[leaf] = { ...figures, stretches };
  }
}
