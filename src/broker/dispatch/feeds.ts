import type { Batch } from '../../core/vector';
import type { Piece, QueryRunner, Report, Task } from '../../exec/protocol';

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

/**
 * Runs a plan on some leaves together, and gives its rows in order. A leaf is asked for more only when its last rows
 * were taken. `onReport` gets each leaf's place among `runners`.
 */
export async function* runTask(
  runners: readonly QueryRunner[],
  work: Omit<Task, 'query'>,
  signal: AbortSignal,
  onReport: (place: number, report: Report) => void,
): AsyncGenerator<Batch> {
  signal.throwIfAborted();
  const task = { ...work, query: ++queries };
  const feeds: Feed[] = runners.slice(0, task.plan.leafCount).map((runner) => ({ runner, pieces: [], isAsked: false }));
  const failures: unknown[] = [];
  let hasEnded = false;
  let wake = (): void => undefined;
  const stop = (): void => wake();

  async function ask(feed: Feed): Promise<void> {
    feed.isAsked = true;
    try {
      feed.last = await (feed.last ? feed.runner.resume(task.query) : feed.runner.start(task));
      if (hasEnded) return;
      feed.pieces.push(...feed.last.pieces);
      onReport(feeds.indexOf(feed), feed.last);
    } catch (error) {
      failures.push(error);
    }
    feed.isAsked = false;
    wake();
  }

  signal.addEventListener('abort', stop);
  try {
    for (;;) {
      signal.throwIfAborted();
      if (failures.length > 0) throw failures[0];
      for (const feed of feeds) if (!feed.isAsked && !feed.last?.done && feed.pieces.length === 0) void ask(feed);
      const lowest = Math.min(...feeds.map(floorOf));
      if (lowest === Infinity) return;
      const piece = feeds.find(({ pieces }) => pieces[0]?.sequence === lowest)?.pieces.shift();
      if (piece) yield piece.batch;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    hasEnded = true;
    signal.removeEventListener('abort', stop);
    // A leaf that cannot be told has died, and has nothing left to stop.
    for (const { runner, last } of feeds) if (!last?.done) runner.cancel(task.query).catch(() => undefined);
  }
}
