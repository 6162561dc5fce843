/** Puts events into a table, all or none. It makes the table, and widens the columns that events made. */
import { alterTable } from '../../catalog/changes';
import { numberColumns, type StoredTable } from '../../catalog/dataset';
import type { Draft } from '../../catalog/draft';
import { LochanError } from '../../core/errors';
import type { Events } from '../../core/events';
import { copyVector } from '../../core/slice';
import { typeName } from '../../core/types';
import type { Batch } from '../../core/vector';
import { parse } from '../../sql/parser';
import { quotePath } from '../../sql/printer';
import type { StatementContext } from '../context';
import { eventFields, ingest } from '../datasources/ingest';
import { alterColumns, type TableAlteration } from '../writes/alter';
import { commit, findColumn, requireTable } from '../writes/target';
import { batchOf } from './batches';
import { columnsFor, isVector, type EventColumn } from './schema';

/** By its place among all that were given, why each of some events cannot be stored. */
export type Misfits = ReadonlyMap<number, string>;

/** What is committed with the rows. */
export type Amend = (table: StoredTable, draft: Draft) => StoredTable;

const tableAt = (path: readonly string[], { snapshot }: StatementContext): StoredTable | undefined =>
  snapshot.find(path) && requireTable(snapshot, { path });

/** With `__time`, it is a datasource. */
function createTable(draft: Draft, path: readonly string[], given: readonly EventColumn[]): StoredTable {
  if (given.length === 0)
    throw new LochanError('invalid_argument', 'The events have no fields, so no table can be made of them.');
  if (draft.snapshot.find(path)) throw new LochanError('conflict', 'Another tab made the table meanwhile. Try again.');
  const columns = numberColumns(given.map(({ name, type, notNull }) => ({ name, type, notNull })));
  const time = given.findIndex(({ isTime }) => isTime);
  const datasource = time < 0 ? undefined : { time, granularity: 'day' as const, clusteredBy: [], discovers: true };
  return draft.put({ ...draft.createTable(path, { columns, segments: [], datasource }), discovers: !datasource });
}

async function widenColumn(
  table: StoredTable,
  { name, type }: EventColumn,
  context: StatementContext,
): Promise<StoredTable> {
  // Text is widened only while it has no values.
  const using = findColumn(table.table.columns, name)?.type.kind === 'varchar' ? ' USING NULL' : '';
  const [statement] = parse(`ALTER TABLE t ALTER ${quotePath([name])} TYPE ${typeName(type)}${using}`);
  const contents = await alterColumns(table, (statement as TableAlteration).action, context);
  const inferred = [...(table.inferred ?? []), table.nextField];
  await commit(context, (draft) => {
    alterTable(draft, table, contents ?? {});
    draft.put({ ...(draft.datasets.get(table.id) as StoredTable), inferred });
  });
  await context.refresh();
  return requireTable(context.snapshot, table);
}

function withInferred(table: StoredTable, columns: readonly EventColumn[]): StoredTable {
  const fields = columns.flatMap(({ name, isInferred }) =>
    isInferred ? (findColumn(table.table.columns, name)?.field ?? []) : [],
  );
  return fields.length ? { ...table, inferred: [...(table.inferred ?? []), ...fields] } : table;
}

/** Call it in the table's turn. Where it gives misfits, it has changed nothing. */
async function tryWriting(
  path: readonly string[],
  parts: readonly Events[],
  context: StatementContext,
  amend: Amend,
): Promise<Misfits> {
  const found = tableAt(path, context);
  const byKey = columnsFor(found, parts);
  const names = found ? eventFields(found).map(({ name }) => name) : [];
  const misfits = new Map<number, string>();
  const batches: Batch[] = [];
  let first = 0;
  for (const part of parts) {
    const reject = (row: number, reason: string): unknown =>
      misfits.has(first + row) || misfits.set(first + row, reason);
    if (part.count) batches.push(await batchOf(part, byKey, names, context, reject));
    first += part.count;
  }
  if (misfits.size) return misfits;

  const columns = [...byKey.values()];
  let table = found ?? (await commit(context, (draft) => createTable(draft, path, columns)));
  for (const column of columns) if (column.isWidened) table = await widenColumn(table, column, context);
  const fields = columns.map(({ name, type }) => ({ name, type }));
  try {
    await ingest(table, { fields, batches }, context, {
      discovers: table.discovers,
      amend: (stored, draft) => amend(withInferred(stored, columns), draft),
    });
  } catch (error) {
    const isUntouched = (draft: Draft): boolean => draft.snapshot.datasets.get(table.id)?.version === table.version;
    if (!found) await context.catalog.commit((draft) => isUntouched(draft) && draft.drop(table));
    throw error;
  }
  return misfits;
}

/** What an event's own values can cause: a broken key or check, or a transform that fails. */
const isFaultInData = (error: unknown): error is LochanError =>
  error instanceof LochanError && ['constraint', 'conversion', 'overflow', 'invalid_argument'].includes(error.code);

/** The events from `start` to `end`, counted over all parts. */
function sliced(parts: readonly Events[], start: number, end: number): Events[] {
  let first = 0;
  return parts.flatMap(({ count, fields }) => {
    const [from, to] = [Math.max(0, start - first), Math.min(count, end - first)];
    first += count;
    if (from >= to) return [];
    const cut = fields.map(({ name, values }) => ({
      name,
      values: isVector(values) ? copyVector(values, from, to) : values.slice(from, to),
    }));
    return { count: to - from, fields: cut };
  });
}

/** A constraint or a transform does not say which event broke it, so halves are tried out, and never committed. */
async function findFaults(
  path: readonly string[],
  parts: readonly Events[],
  fault: LochanError,
  most: number,
  context: StatementContext,
): Promise<Misfits> {
  const misfits = new Map<number, string>();
  const passed: Events[] = [];
  const rehearsed = new LochanError('cancelled', 'The events would have been stored.');
  async function faultOf(tried: readonly Events[]): Promise<LochanError | undefined> {
    // Only keys make one event's fate depend on others.
    const before = tableAt(path, context)?.keys.length ? passed : [];
    try {
      await tryWriting(path, [...before, ...tried], context, () => {
        throw rehearsed;
      });
    } catch (error) {
      if (isFaultInData(error)) return error;
      if (error !== rehearsed) throw error;
    }
    passed.push(...tried);
    return undefined;
  }
  async function search(start: number, end: number, { message }: LochanError): Promise<void> {
    if (end - start === 1) return void misfits.set(start, message.replace(/\.$/, ''));
    const middle = (start + end) >> 1;
    for (const [from, to] of [
      [start, middle],
      [middle, end],
    ]) {
      const found = misfits.size < most && (await faultOf(sliced(parts, from, to)));
      if (found) await search(from, to, found);
    }
  }
  await search(0, countEvents(parts), fault);
  if (misfits.size === 0) throw fault;
  return misfits;
}

export const countEvents = (parts: readonly Events[]): number => parts.reduce((sum, { count }) => sum + count, 0);

/** Call it in the table's turn. It gives misfits, of which it may stop at the `most`, or else has stored every event. */
export async function writeEvents(
  path: readonly string[],
  parts: readonly Events[],
  context: StatementContext,
  { amend, most }: { readonly amend: Amend; readonly most: number },
): Promise<{ misfits: Misfits; code: LochanError['code'] }> {
  try {
    return { misfits: await tryWriting(path, parts, context, amend), code: 'conversion' };
  } catch (error) {
    if (!isFaultInData(error) || !context.snapshot.find(path) || countEvents(parts) === 0) throw error;
    return { misfits: await findFaults(path, parts, error, most, context), code: error.code };
  }
}
