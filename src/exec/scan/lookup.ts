import { routine } from '../../codegen/routine';
import { i32 } from '../../wasm/expressions';
import type { Query } from '../query';
import { canIndex, markBytes, type CodeRange } from './bitmap-index';
import type { LoadedStripe } from './cache';

/**
 * A way to find, through bitmap indexes, every row of a segment that may pass a filter. The filter still tests those
 * rows, so a lookup may leave out any term of an AND. NOT has gone down to single columns, where NULL is one more code.
 */
export interface Lookup {
  /** An estimate of how many it finds. */
  readonly rows: number;
  /** In units of setting one bit. */
  readonly cost: number;
  /** Sets their bits in a plain bitmap. */
  mark(marks: number): void;
}

/** Testing a row that an index has found misses the cache, and a scan tests this many rows in the time of one bit. */
const TEST_COST = 2;
const ROWS_SCANNED_PER_BIT = 8;
/** Of finding a range's containers, and for each row of a segment, of combining two whole bitmaps. */
const RANGE_COST = 32;
const BITMAP_COST = 1 / 128;
/** An index is asked for when a filter wants at most this share of a column's codes. */
const FEW_CODES = 1 / 16;

export const beatsScanning = ({ rows, cost }: Lookup, rowCount: number): boolean =>
  (cost + TEST_COST * rows) * ROWS_SCANNED_PER_BIT < rowCount;

const merging = (operation: 'and' | 'or') =>
  routine(`${operation}Marks`, ['i32', 'i32', 'i32'], 'i32', (f, into, from, size) => {
    f.for(0, size, 16, (at) => f.store(into.add(at), into.add(at).loadV128()[operation](from.add(at).loadV128())));
    return i32(0);
  });
const [andMarks, orMarks] = [merging('and'), merging('or')];

/** The rows with some codes. Where the stripe has no index yet, and one promises to pay, it is asked for. */
export function lookUpCodes(
  query: Query,
  stripe: LoadedStripe,
  ranges: readonly CodeRange[],
  { codeCount, isText }: { readonly codeCount: number; readonly isText: boolean },
): Lookup | undefined {
  if (!canIndex(stripe)) return undefined;
  const { runtime, leaf, tuning } = query;
  const codes = ranges.reduce((sum, [from, to]) => sum + to - from, 0);
  // Most entries of a dictionary are far rarer than the average.
  const isPromising = codes <= codeCount * FEW_CODES || (isText && codes === 1);
  const index = leaf.stripes.indexOf(stripe, tuning.indexAlways ? 'now' : isPromising ? 'later' : 'never');
  if (!index) return undefined;
  let [rows, cost] = [0, 0];
  for (const range of ranges) {
    const count = index.count(runtime.memory, range);
    const size = range[1] - range[0];
    rows += count;
    cost += RANGE_COST + size + Math.min(count, size * stripe.valueCount * BITMAP_COST);
  }
  return { rows, cost, mark: (marks) => ranges.forEach((range) => index.mark(runtime, range, marks)) };
}

export function lookUpAny(lookups: readonly Lookup[]): Lookup {
  return {
    rows: lookups.reduce((sum, { rows }) => sum + rows, 0),
    cost: lookups.reduce((sum, { cost }) => sum + cost, 0),
    mark: (marks) => lookups.forEach((lookup) => lookup.mark(marks)),
  };
}

/** The rarest rows first, narrowed by each other lookup that costs less than testing the rows that it rules out. */
export function lookUpAll(query: Query, lookups: readonly Lookup[], rowCount: number): Lookup {
  const [first, ...others] = lookups.toSorted((a, b) => a.rows - b.rows);
  let { rows, cost } = first;
  const narrowing = others.filter((other) => {
    const [left, price] = [rows * Math.min(1, other.rows / rowCount), other.cost + 2 * rowCount * BITMAP_COST];
    if (price > TEST_COST * (rows - left) && !query.tuning.indexAlways) return false;
    [rows, cost] = [left, cost + price];
    return true;
  });
  if (narrowing.length === 0) return first;

  const { arena, runtime } = query;
  const size = markBytes(rowCount);
  const marked = (lookup: Lookup): number => {
    const marks = arena.zeroed(size);
    lookup.mark(marks);
    return marks;
  };
  const merge = (operation: typeof andMarks, into: number, from: number): void => {
    runtime.routine(operation)(into, from, size);
    arena.free(from);
  };
  const mark = (marks: number): void => {
    const common = marked(first);
    for (const other of narrowing) merge(andMarks, common, marked(other));
    merge(orMarks, marks, common);
  };
  return { rows, cost, mark };
}
