import { numberColumns } from '../../catalog/dataset';
import { BIGINT, type Field } from '../../core/types';
import type { Batch } from '../../core/vector';
import { SEGMENT_ROWS } from '../../segments/limits';
import type { StatementContext } from '../context';
import { scan, valuesOf, type Numbered } from './plans';
import { writeSegments } from './writer';

/** Up to this many values are cheaper to put in a plan than to store. */
const INLINE_VALUES = 4096;

/**
 * Computes rows once, so that `use` can read them in any number of plans and find the same ones each time, whatever
 * random or clock functions made them. Many rows wait in the store and not in memory.
 */
export async function withStaged<T>(
  fields: readonly Field[],
  batches: AsyncGenerator<Batch>,
  context: StatementContext,
  use: (read: () => Numbered) => Promise<T>,
): Promise<T> {
  const inlineRows = Math.min(INLINE_VALUES / fields.length, context.options.segmentRows ?? SEGMENT_ROWS);
  const first: Batch[] = [];
  for (let rowCount = 0; rowCount <= inlineRows;) {
    const next = await batches.next();
    if (next.done) return use(() => inline(fields, first, context));
    first.push(next.value);
    rowCount += next.value.rowCount;
  }
  const columns = numberColumns(fields.map(({ name, type }) => ({ name, type })));
  const segments = await writeSegments(columns, resume(first, batches), context);
  try {
    return await use(() => scan(columns, segments, context));
  } finally {
    context.catalog.discard(segments);
  }
}

async function* resume(first: readonly Batch[], rest: AsyncGenerator<Batch>): AsyncGenerator<Batch> {
  try {
    yield* first;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}

function inline(fields: readonly Field[], batches: readonly Batch[], { planContext }: StatementContext): Numbered {
  const columns = fields.map(({ name, type }) => planContext.newColumn(name, type));
  const rowNumber = planContext.newColumn('rowid', BIGINT);
  const rows = batches.flatMap(valuesOf).map((row, i) => [...row, BigInt(i)]);
  return { plan: { kind: 'values', columns: [...columns, rowNumber], rows }, columns, rowNumber };
}
