/** A repeated query comes with the very plan that it had before, so leaves keep plans, and are sent each only once. */
import { assert } from '../core/errors';
import type { QueryRunner, Task } from '../exec/protocol';
import type { PhysicalPlan } from '../plan/physical/operators';

const PLACES = 32;

/** A plan's number decides its place on a shelf, where it takes that of an earlier one. */
export type SentTask = Omit<Task, 'plan'> & { readonly plan?: PhysicalPlan; readonly planNumber?: number };

/** The plans that a leaf was sent. */
export class Shelf {
  readonly #places: ({ readonly number: number; readonly plan: PhysicalPlan } | undefined)[] = [];

  unpack({ plan, planNumber: number, ...task }: SentTask): Task {
    if (plan && number !== undefined) this.#places[number % PLACES] = { number, plan };
    if (plan) return { ...task, plan };
    const kept = this.#places[(number ?? 0) % PLACES];
    assert(kept !== undefined && kept.number === number, 'a plan that was sent before');
    return { ...task, plan: kept.plan };
  }
}

/** The broker's side of one leaf's shelf. Messages stay in order, so it knows what is there. */
export function shelving(
  leaf: Omit<QueryRunner, 'start'> & { start(task: SentTask): ReturnType<QueryRunner['start']> },
): QueryRunner {
  const numbers = new WeakMap<PhysicalPlan, number>();
  let count = 0;
  return {
    resume: (query) => leaf.resume(query),
    cancel: (query) => leaf.cancel(query),
    start(task) {
      if (!task.mayRecur) return leaf.start(task);
      const known = numbers.get(task.plan) ?? -Infinity;
      if (known >= count - PLACES) return leaf.start({ ...task, plan: undefined, planNumber: known });
      numbers.set(task.plan, count);
      return leaf.start({ ...task, planNumber: count++ }).catch((error: unknown) => {
        // It may not have arrived.
        numbers.delete(task.plan);
        throw error;
      });
    },
  };
}
