import { checkIntervalCount } from '../../catalog/datasource';
import { daysOfCivil, joinTimestamp } from '../../core/calendar';
import { assert, LochanError } from '../../core/errors';
import { formatValue } from '../../core/format';
import { intervalAround, type Granularity, type TimeInterval } from '../../core/granularity';
import { TIMESTAMP } from '../../core/types';
import type { Vector } from '../../core/vector';

/** An interval's part of the rows that are being written. */
export interface Share extends TimeInterval {
  rowCount: number;
  eventCount: number;
}

/** Adjacent rows of a batch that lie in one interval. */
export interface Run {
  readonly share: Share;
  readonly start: number;
  end: number;
}

const [FIRST, END] = [1, 10_000].map((year) => Number(joinTimestamp(daysOfCivil(year, 1, 1), 0)));

/** Counts rows by their interval, and refuses times that have none. */
export class Tally {
  /** By their start. */
  readonly shares = new Map<number, Share>();
  /** Whether the rows of each interval have all come one after another. */
  isGrouped = true;
  #last?: Share;

  constructor(
    private readonly column: string,
    private readonly granularity: Granularity,
  ) {}

  /** `weights` are the numbers of events that the rows stand for. */
  add(times: Vector, weights?: Vector): Run[] {
    assert(times.layout === 'i64', 'timestamps');
    if (times.nulls?.includes(1)) throw this.#refusal('NULL');
    const words = new Int32Array(times.values.buffer, times.values.byteOffset, 2 * times.length);
    const runs: Run[] = [];
    let run: Run | undefined;
    for (let row = 0; row < times.length; row++) {
      // This is `microsOf`, without a BigInt for each row.
      const micros = words[2 * row + 1] * 2 ** 32 + ((words[2 * row] & ~63) >>> 0);
      if (micros < FIRST || micros >= END) throw this.#refusal(formatValue(times.values[row], TIMESTAMP));
      if (!run || micros < run.share.start || micros >= run.share.end)
        runs.push((run = { share: this.#shareAt(micros), start: row, end: row }));
      run.end++;
      run.share.rowCount++;
      if (weights?.layout === 'i64') run.share.eventCount += Number(weights.values[row]);
    }
    return runs;
  }

  #shareAt(micros: number): Share {
    const interval = intervalAround(micros, this.granularity);
    let share = this.shares.get(interval.start);
    if (share && share !== this.#last) this.isGrouped = false;
    if (!share) this.shares.set(interval.start, (share = { ...interval, rowCount: 0, eventCount: 0 }));
    checkIntervalCount(this.shares.size, this.granularity);
    return (this.#last = share);
  }

  #refusal(time: string): LochanError {
    const message = `A row has ${time} for "${this.column}". Each row of a datasource needs a time in the years 1 to 9999.`;
    return new LochanError('constraint', message);
  }
}
