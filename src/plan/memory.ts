import { findFunction } from '../functions/registry';
import type { PlanContext } from './context';
import { someNode, type Expr } from './expression';
import type { Plan } from './logical';
import { expressionsOf, nodesOf } from './traversal';

const PLANS_KEPT = 128;

interface Remembered {
  readonly input: Plan;
  readonly firstId: number;
  readonly output: Plan;
  readonly nextId: number;
}

/** Whether two parts of plans are alike throughout. A table is like only itself: another object is another version. */
function areAlike(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || 'segments' in a) return false;
  const [x, y] = [a as Record<string, unknown>, b as Record<string, unknown>];
  for (const key in x) if (!areAlike(x[key], y[key])) return false;
  for (const key in y) if (!(key in x)) return false;
  return true;
}

function readsClock(expr: Expr): boolean {
  const entry = expr.kind === 'call' ? findFunction(expr.name) : undefined;
  return entry?.kind === 'scalar' && entry.changes === 'statement';
}

/** What the optimizer made of the latest plans, since dashboards ask the same queries again and again. It keeps no rows. */
export class PlanMemory {
  /** The least recently used first. */
  readonly #entries = new Map<string, Remembered>();

  /** `key` must tell apart all that `optimize` depends on besides the plan, and should differ for different queries. */
  through(key: string, input: Plan, context: PlanContext, optimize: () => Plan): Plan {
    const firstId = context.nextId;
    let entry = this.#entries.get(key);
    this.#entries.delete(key);
    if (entry?.firstId === firstId && areAlike(entry.input, input)) context.nextId = entry.nextId;
    else {
      entry = { input, firstId, output: optimize(), nextId: context.nextId };
      if (
        nodesOf(input)
          .flatMap(expressionsOf)
          .some((expr) => someNode(expr, readsClock))
      )
        return entry.output;
    }
    this.#entries.set(key, entry);
    const [oldest] = this.#entries.keys();
    if (this.#entries.size > PLANS_KEPT) this.#entries.delete(oldest);
    return entry.output;
  }

  /** Lets go of the versions of tables that the plans hold. */
  clear(): void {
    this.#entries.clear();
  }
}
