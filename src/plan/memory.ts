import type { PlanContext } from './context';

const ENTRIES_KEPT = 256;

interface Entry {
  readonly input: unknown;
  readonly firstId: number;
  readonly output: unknown;
  readonly nextId: number;
}

/** Whether two trees of plain data are alike throughout. A table is like only itself: another object is another version. */
export function areAlike(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || 'segments' in a) return false;
  const [x, y] = [a as Record<string, unknown>, b as Record<string, unknown>];
  for (const key in x) if (!areAlike(x[key], y[key])) return false;
  for (const key in y) if (!(key in x)) return false;
  return true;
}

/**
 * What each phase of planning made of the latest queries, since dashboards ask the same ones again and again. It keeps
 * no rows. A key names the phase and all that it depends on besides its input.
 */
export class PlanMemory {
  /** The least recently used first. */
  readonly #entries = new Map<string, Entry>();

  /** What was kept for an input like this one. The context then goes on as if the phase had run. */
  recall<T>(
    key: string,
    input: unknown,
    context: PlanContext,
    stillHolds: (output: T) => boolean = () => true,
  ): T | undefined {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    if (entry?.firstId !== context.nextId || !areAlike(entry.input, input) || !stillHolds(entry.output as T))
      return undefined;
    this.#entries.set(key, entry);
    context.nextId = entry.nextId;
    return entry.output as T;
  }

  /** `firstId` is the context's next id from before the phase ran. */
  keep(key: string, input: unknown, firstId: number, output: unknown, { nextId }: PlanContext): void {
    this.#entries.set(key, { input, firstId, output, nextId });
    const [oldest] = this.#entries.keys();
    if (this.#entries.size > ENTRIES_KEPT) this.#entries.delete(oldest);
  }

  /** Lets go of the versions of tables that the plans hold. */
  clear(): void {
    this.#entries.clear();
  }
}
