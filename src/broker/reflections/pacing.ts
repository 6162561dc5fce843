import type { Snapshot } from '../../catalog/catalog';
import type { Reflection } from '../../catalog/reflection';
import { SEGMENT_ROWS } from '../../segments/limits';
import { countRows } from '../../segments/statistics';
import { rowsToAdd, versionsNow } from './freshness';
import { renewalAt } from './schedule';

const [MOST_REFRESHES, SPAN_MILLIS] = [5, 5 * 60_000];

/**
 * A table that events keep coming to would have its reflections refreshed without end. One that still answers, with less
 * than a segment of new rows, is refreshed only a few times in a span.
 */
export class Pacing {
  /** By a reflection's id, when its last refreshes began. */
  readonly #times = new Map<string, readonly number[]>();

  note(id: string): void {
    this.#times.set(id, [...(this.#times.get(id) ?? []), Date.now()].slice(-MOST_REFRESHES));
  }

  /** The earliest time for its next refresh. */
  allowedAt({ id, materialization }: Reflection, snapshot: Snapshot): number {
    const oldest = this.#times.get(id)?.at(-MOST_REFRESHES);
    if (oldest === undefined || !materialization) return 0;
    const added = rowsToAdd(materialization, versionsNow(materialization, snapshot), snapshot);
    if (!added?.length || materialization.files || countRows(added) >= SEGMENT_ROWS) return 0;
    return Math.min(oldest + SPAN_MILLIS, renewalAt(materialization, snapshot));
  }
}
