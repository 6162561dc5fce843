/** One stored segment: its encodings, and the bitmap indexes that a leaf would build of it. */
import type { Table } from '../../catalog/table';
import { Runtime } from '../../codegen/runtime';
import { LochanError } from '../../core/errors';
import { formatValue } from '../../core/format';
import { BIGINT, typeName } from '../../core/types';
import { BitmapIndex, canIndex, markBytes } from '../../exec/scan/bitmap-index';
import { isCoded } from '../../exec/scan/column';
import { columnRef, compare, literal, type Expr } from '../../plan/expression';
import { isInStore, type Segment } from '../../segments/segment';
import type { Stripe } from '../../segments/stripe';
import { stripeReader } from '../../store/segments';
import { collectValues } from '../rows';
import type { Scope } from '../scope';
import { filter, project, runDirectly, scan } from '../writes/plans';
import { requireDataset } from '../writes/target';
import { inspectFilter } from './filter';
import type { CodeEntry, ColumnInspection, SegmentInspection, SegmentOptions } from './types';

const [USUAL_ROWS, MOST_ROWS] = [64, 1000];
/** Room for the codes of one column and their index, many times over. */
const MEMORY_BYTES = 64 << 20;

let runtime: Runtime | undefined;

export function storedTableAt(path: readonly string[], { snapshot }: Scope): Table {
  if (path.some((part) => typeof part !== 'string'))
    throw new LochanError('invalid_argument', "A dataset's name must be a string.");
  const dataset = requireDataset(snapshot, { path });
  if (dataset.kind === 'table' && dataset.table.segments.every(isInStore)) return dataset.table;
  throw new LochanError(
    'invalid_argument',
    `"${path.join('.')}" has no segments of its own. Copy it into a table with CREATE TABLE … AS.`,
  );
}

export function segmentAt({ name, segments }: Table, number: number): Segment {
  if (Number.isInteger(number) && number >= 1 && number <= segments.length) return segments[number - 1];
  const cause = segments.length ? `its segments are numbered from 1 to ${segments.length}` : 'it has no rows';
  throw new LochanError('not_found', `The table "${name}" has no segment ${number}: ${cause}.`);
}

/** Adds what the column's index knows of each code. The rows that are shown start at `offset`. */
function indexed(
  stripe: Stripe,
  codeBytes: Uint8Array,
  entries: CodeEntry[],
  offset: number,
  count: number,
): CodeEntry[] {
  const own = (runtime ??= new Runtime(MEMORY_BYTES));
  const { memory } = own;
  const size = markBytes(stripe.valueCount);
  const [address, marks] = [memory.allocate(codeBytes.length), memory.allocate(size)];
  memory.bytes.set(codeBytes, address);
  const loaded = { ...stripe, address };
  const index = canIndex(loaded) ? BitmapIndex.build(own, loaded) : undefined;
  const bitAt = (row: number): number => (memory.bytes[marks + (row >> 3)] >> (row & 7)) & 1;
  const found = entries.map((entry) => {
    if (!index) return entry;
    const codes = [entry.code, entry.code + 1] as const;
    memory.bytes.fill(0, marks, marks + size);
    index.mark(own, codes, marks);
    const bitmap = Array.from({ length: count }, (_, row) => bitAt(offset + row)).join('');
    return { ...entry, rowCount: index.count(memory, codes), bitmap };
  });
  for (const block of [address, marks, ...(index ? [index.address] : [])]) memory.free(block);
  return found;
}

function codingOf(stripe: Stripe, values: ColumnInspection['values'], offset: number): ColumnInspection['coding'] {
  if (!isCoded(stripe.encoding)) return undefined;
  const { width, codeCount } = stripe.encoding;
  const codeBytes = stripe.bytes.slice(0, width * stripe.valueCount);
  const Codes = width === 1 ? Uint8Array : width === 2 ? Uint16Array : Uint32Array;
  const codes = [...new Codes(codeBytes.buffer).subarray(offset, offset + values.length)];
  const entries = Array.from(new Map(codes.map((code, row) => [code, values[row]])), ([code, value]) => ({
    code,
    value,
  }));
  entries.sort((a, b) => a.code - b.code);
  return { width, codeCount, codes, entries: indexed(stripe, codeBytes, entries, offset, codes.length) };
}

export async function inspectSegment(
  path: readonly string[],
  { number = 1, offset = 0, limit = USUAL_ROWS }: SegmentOptions,
  condition: string,
  scope: Scope,
): Promise<SegmentInspection> {
  if (![offset, limit].every((count) => Number.isSafeInteger(count) && count >= 0) || limit > MOST_ROWS)
    throw new LochanError('invalid_argument', 'offset and limit are whole numbers from 0, and limit is at most 1,000.');
  const table = storedTableAt(path, scope);
  const segment = segmentAt(table, number);
  const rows = scan(table.columns, [segment], scope);
  const bound = (op: '>=' | '<', row: number): Expr =>
    compare(op, columnRef(rows.rowNumber), literal(BigInt(row), BIGINT));
  const shown = project(
    filter(rows.plan, bound('>=', offset), bound('<', offset + limit)),
    rows.columns.map(columnRef),
    scope,
  );

  const [stored, { stripes }] = await Promise.all([
    collectValues(runDirectly(shown, scope)),
    stripeReader(scope.store.chunks)(segment, table.columns, scope.signal),
  ]);
  const columns = table.columns.map(({ name, type, field }, place): ColumnInspection => {
    const values = stored.map((row) =>
      row[place] === null ? null : formatValue(row[place], type, scope.session.timeZone),
    );
    return {
      name,
      type: typeName(type),
      encoding: stripes[place].encoding.kind,
      byteCount: segment.statistics[field]?.byteCount ?? 0,
      values,
      coding: codingOf(stripes[place], values, offset),
    };
  });
  return {
    segmentCount: table.segments.length,
    rowCount: segment.rowCount,
    columns,
    filter: condition.trim() ? await inspectFilter(condition, path[path.length - 1], shown, columns, scope) : undefined,
  };
}
