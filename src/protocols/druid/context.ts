/** A query's context: its id, its time limit, and the flags that shape its result. */
import * as v from 'valibot';
import type { HttpResponse } from '../../broker/protocol';
import type { ScopeOptions } from '../../broker/scope';
import { LochanError } from '../../core/errors';
import { count, fields, flag, inert, name } from '../body';
import { respondEmpty, type Call } from '../http';
import { inSession, type Session } from '../session';

/** These tune a cluster, or allow an approximation where the answer here is exact. */
const TUNING = `priority lane useCache populateCache useResultLevelCache populateResultLevelCache vectorize vectorSize
  vectorizeVirtualColumns minTopNThreshold maxScatterGatherBytes maxQueuedBytes maxSubqueryRows maxSubqueryBytes
  brokerService enableParallelMerge groupByStrategy groupByIsSingleThreaded maxOnDiskStorage forceLimitPushDown
  applyLimitPushDown searchStrategy useFilterCNF maxRowsQueuedForOrdering maxSegmentPartitionsOrderedInMemory
  useApproximateCountDistinct useApproximateTopN debug`;

const contextFields = { queryId: v.optional(name), timeout: v.optional(count()), ...inert(TUNING) };

export const contextWith = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.optional(fields({ ...contextFields, ...entries }), {});

export const nativeContext = contextWith({
  finalize: flag(true),
  skipEmptyBuckets: flag(),
  grandTotal: flag(),
  sortByDimsFirst: flag(),
});

export class QueryTimeout extends LochanError {}

/** The longest that a timer can wait. */
const LONGEST_MILLIS = 2 ** 31 - 1;

/** The queries that are under way. Several may have one id. */
export class RunningQueries {
  readonly #running = new Map<AbortController, string>();

  async run<T>(
    call: Call,
    { queryId = call.id, timeout }: { readonly queryId?: string; readonly timeout?: number },
    work: (session: Session) => Promise<T>,
    options?: ScopeOptions,
  ): Promise<T> {
    const controller = new AbortController();
    const expire = (): void =>
      controller.abort(new QueryTimeout('cancelled', `The query took longer than its timeout of ${timeout} ms.`));
    const timer = timeout ? setTimeout(expire, Math.min(timeout, LONGEST_MILLIS)) : undefined;
    this.#running.set(controller, queryId);
    try {
      const signal = AbortSignal.any([call.signal, controller.signal]);
      return await inSession({ ...call, signal }, { type: 'QUERY', text: call.body, label: 'Druid' }, work, {
        timeZone: 'UTC',
        ...options,
      });
    } finally {
      clearTimeout(timer);
      this.#running.delete(controller);
    }
  }

  readonly cancel = ({ parts: [queryId] }: Call): HttpResponse => {
    const found = [...this.#running].filter(([, id]) => id === queryId);
    for (const [controller] of found) controller.abort();
    return respondEmpty(found.length > 0 ? 202 : 404);
  };
}

/** A header holds only some characters, and an id may have any. */
export const idHeader = (id: string): string => id.toWellFormed().replace(/[^!-~]+/g, encodeURIComponent);
