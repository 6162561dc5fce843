import type { Progress } from '../../exec/protocol';
import type { ScanSegment } from '../../plan/physical/operators';
import { countRows } from '../../segments/statistics';
import { totalOf } from './options';

/** A query that will take longer than this starts again as a tree, unless that would lose more than this share of it. */
const LONG_MILLIS = 1500;
const MOST_LOST = 0.15;

/** Watches the leaves run a plan together. */
export class Pace {
  /** Each leaf's latest. */
  readonly progress: Progress[] = [];
  readonly #began = performance.now();
  #before = totalOf([]);

  constructor(
    private readonly segments: readonly ScanSegment[],
    private readonly leafCount: number,
    private readonly isRemote: boolean,
  ) {}

  /** Whether the query is long, or waits for one leaf so much that all could do its work again sooner. */
  isWorthRestarting(): boolean {
    const [before, now] = [this.#before, totalOf(this.progress.flat())];
    this.#before = now;
    // A download under way would be lost.
    if (this.isRemote && (now.bytesFetched > before.bytesFetched || now.rowsScanned === before.rowsScanned))
      return false;
    const elapsed = performance.now() - this.#began;
    const shares = Array.from({ length: this.leafCount }, (_, leaf) => this.#shareDone(leaf));
    const [slowest, mean] = [Math.min(...shares), shares.reduce((sum, share) => sum + share) / shares.length];
    const left = elapsed / slowest - elapsed;
    return (mean < MOST_LOST && elapsed + left > LONG_MILLIS) || left > (2 * elapsed) / mean;
  }

  /** The rows of skipped zones are not counted, and a segment is counted when it is begun. */
  #shareDone(leaf: number): number {
    const own = this.segments.filter((segment) => segment.leaf === leaf);
    const { rowsScanned = 0, segmentsScanned = 0 } = this.progress[leaf] ?? {};
    return own.length === 0
      ? 1
      : Math.min(1, Math.max(rowsScanned / countRows(own), (segmentsScanned - 1) / own.length));
  }
}
