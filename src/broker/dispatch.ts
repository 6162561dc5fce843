import type { Session } from '../core/session';
import type { Batch } from '../core/vector';
import type { Figures, Piece, Progress, QueryRunner, Report, Tuning } from '../exec/protocol';
import type { Plan } from '../plan/logical';
import { planPhysical } from '../plan/physical';

export interface DispatchOptions {
  readonly session: Session;
  readonly tuning?: Tuning;
  readonly signal?: AbortSignal;
  /** Gets the query's totals so far. */
  readonly onProgress?: (progress: Progress) => void;
  readonly onFigures?: (leaf: number, figures: Figures) => void;
}

/** What has come from one leaf and has not been passed on. */
interface Feed {
  readonly runner: QueryRunner;
  readonly pieces: Piece[];
  last?: Report;
  isAsked: boolean;
}

let queries = 0;

/** The lowest sequence that a leaf may still give. */
const floorOf = ({ pieces, last }: Feed): number =>
  pieces[0]?.sequence ?? (last?.done ? Infinity : (last?.reached ?? 0));

/** Runs a plan on the leaves, and gives its rows in order. A leaf is asked for more only when its last rows were taken. */
export async function* dispatch(
  runners: readonly QueryRunner[],
  logical: Plan,
  options: DispatchOptions,
): AsyncGenerator<Batch> {
  const { session, tuning = {}, signal, onProgress, onFigures } = options;
  signal?.throwIfAborted();
  const task = { query: ++queries, plan: planPhysical(logical, runners.length, tuning.spread), session, tuning };
  const feeds: Feed[] = runners.slice(0, task.plan.leafCount).map((runner) => ({ runner, pieces: [], isAsked: false }));
  const total = (figure: keyof Progress): number =>
    feeds.reduce((sum, { last }) => sum + (last?.progress[figure] ?? 0), 0);
  const failures: unknown[] = [];
  let wake = (): void => undefined;
  const stop = (): void => wake();

  async function ask(feed: Feed): Promise<void> {
    feed.isAsked = true;
    try {
      feed.last = await (feed.last ? feed.runner.resume(task.query) : feed.runner.start(task));
      feed.pieces.push(...feed.last.pieces);
      onFigures?.(feeds.indexOf(feed), feed.last.figures);
      onProgress?.({
        rowsScanned: total('rowsScanned'),
        bytesFetched: total('bytesFetched'),
        bytesRead: total('bytesRead'),
        segmentsScanned: total('segmentsScanned'),
      });
    } catch (error) {
      failures.push(error);
    }
    feed.isAsked = false;
    wake();
  }

  signal?.addEventListener('abort', stop);
  try {
    for (;;) {
      signal?.throwIfAborted();
      if (failures.length > 0) throw failures[0];
      for (const feed of feeds) if (!feed.isAsked && !feed.last?.done && feed.pieces.length === 0) void ask(feed);
      const lowest = Math.min(...feeds.map(floorOf));
      if (lowest === Infinity) return;
      const piece = feeds.find(({ pieces }) => pieces[0]?.sequence === lowest)?.pieces.shift();
      if (piece) yield piece.batch;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    signal?.removeEventListener('abort', stop);
    // A leaf that cannot be told has died, and has nothing left to stop.
    for (const { runner, last } of feeds) if (!last?.done) runner.cancel(task.query).catch(() => undefined);
  }
}
