import { numberColumns } from '../../catalog/dataset';
import type { ReflectionLayout } from '../../catalog/reflection';
import type { Table } from '../../catalog/table';
import { LochanError } from '../../core/errors';
import { copyRows } from '../../core/slice';
import { compareValues, type Value } from '../../core/values';
import { valueAt, type Batch } from '../../core/vector';
import type { Plan } from '../../plan/logical';
import { outputOf } from '../../plan/traversal';
import { arranged, stripesOf } from '../../reflections/arrangement';
import { SEGMENT_ROWS } from '../../segments/limits';
import type { StatementContext } from '../context';
import { writeSegments, type RowsToStore } from '../writes/writer';

const MOST_PARTITIONS = 10_000;
/** A segment costs each query as much as many rows do, so partitions below this share of a full one lie together. */
const LEAST_SHARE = 1 / 120;
/** A striped build sorts about this many segments of its table at a time. */
const STRIPE_SEGMENTS = 8;

const sameKey = (a: readonly Value[], b: readonly Value[]): boolean =>
  a.every((value, i) => compareValues(value, b[i]) === 0);

/** The runs of rows with one key, which is in the columns after the first `width`. Equal keys must lie together. */
function* runsIn({ rowCount, vectors }: Batch, width: number): Generator<{ key: Value[]; rows: Batch }> {
  const [stored, keys] = [{ rowCount, vectors: vectors.slice(0, width) }, vectors.slice(width)];
  const keyAt = (row: number): Value[] => keys.map((vector) => valueAt(vector, row));
  for (let start = 0, end; start < rowCount; start = end) {
    const key = keyAt(start);
    end = rowCount;
    for (let inside = start; end - inside > 1;) {
      const middle: number = (inside + end) >> 1;
      if (sameKey(key, keyAt(middle))) inside = middle;
      else end = middle;
    }
    yield { key, rows: copyRows([stored], start, end - start)[0] };
  }
}

function tooManyPartitions({ partitionBy }: ReflectionLayout): LochanError {
  const names = partitionBy.map(({ column }) => `"${column}"`).join(' and ');
  return new LochanError(
    'limit_exceeded',
    `Partitioning by ${names} makes more than ${MOST_PARTITIONS.toLocaleString('en')} partitions. Use LOCALSORT BY ` +
      'for a column with many values, or partition a time by a coarser grain, as in PARTITION BY (t BY MONTH).',
  );
}

async function* laidOut(
  layout: ReflectionLayout,
  plan: Plan,
  statement: StatementContext,
): AsyncGenerator<RowsToStore> {
  const { planContext, options, leaves } = statement;
  const segmentRows = options.segmentRows ?? SEGMENT_ROWS;
  const width = outputOf(plan).length;
  const partitions = new Set<string>();
  let [last, pending] = [undefined as Value[] | undefined, 0];
  for (const stripe of layout.striped ? stripesOf(plan, STRIPE_SEGMENTS * segmentRows) : [plan]) {
    const sorted = await statement.normalize(arranged(stripe, layout, leaves.length, planContext));
    for await (const batch of statement.runNormalized(sorted)) {
      if (batch.vectors.length === width) {
        yield batch;
        continue;
      }
      for (const { key, rows } of runsIn(batch, width)) {
        partitions.add(
          JSON.stringify(key.slice(0, layout.partitionBy.length), (_, value: unknown) =>
            typeof value === 'bigint' ? String(value) : value,
          ),
        );
        if (partitions.size > MOST_PARTITIONS) throw tooManyPartitions(layout);
        const startsSegment = last !== undefined && !sameKey(key, last) && pending >= segmentRows * LEAST_SHARE;
        [last, pending] = [key, (startsSegment ? 0 : pending) + rows.rowCount];
        yield { ...rows, startsSegment };
      }
    }
  }
}

/**
 * Runs a plan that has the columns of a reflection's defining plan, as it is, and stores its rows in the reflection's
 * layout. Nothing lists them yet, so this runs within `catalog.writing`.
 */
export async function storeRows(
  layout: ReflectionLayout,
  plan: Plan,
  statement: StatementContext,
): Promise<Pick<Table, 'columns' | 'segments'>> {
  const columns = numberColumns(outputOf(plan).map(({ name, type }) => ({ name, type })));
  return { columns, segments: await writeSegments(columns, laidOut(layout, plan, statement), statement) };
}
