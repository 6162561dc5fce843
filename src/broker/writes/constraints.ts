import type { StoredColumn, StoredTable, UniqueKey } from '../../catalog/dataset';
import { pathName } from '../../catalog/path';
import { LochanError, present } from '../../core/errors';
import { formatValue } from '../../core/format';
import { BIGINT } from '../../core/types';
import { aggregateCall } from '../../plan/compose';
import { columnRef, compare, isNull, literal, not } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import type { Segment } from '../../segments/segment';
import { summarize } from '../../segments/statistics';
import type { StatementContext } from '../context';
import { runChecks } from './checks';
import { allEqual, filter, firstRow, join, project, scan } from './plans';
import type { Enclosed } from './writer';

/** Stored statistics are exact, so this reads no rows. */
export function checkNotNull(
  { path }: StoredTable,
  columns: readonly StoredColumn[],
  segments: readonly Segment[],
): void {
  const broken = columns.find(({ notNull, field }) => notNull && summarize(segments, field).nullCount);
  if (!broken) return;
  throw new LochanError(
    'constraint',
    `NOT NULL constraint failed: ${pathName(path)}.${broken.name}. Give every row a value for that column.`,
  );
}

export const keyColumns = ({ table }: StoredTable, key: UniqueKey): StoredColumn[] =>
  key.fields.map((field) =>
    present(
      table.columns.find((column) => column.field === field),
      "a key's column",
    ),
  );

function repeatedAmong(
  columns: readonly StoredColumn[],
  segments: readonly Segment[],
  context: StatementContext,
): Plan {
  const rows = scan(columns, segments, context);
  const groups = rows.columns.map((column) => ({
    column: context.planContext.newColumn(column.name, column.type),
    expr: columnRef(column),
  }));
  const count = aggregateCall(context.planContext, 'count', [columnRef(rows.rowNumber)]);
  const input = filter(rows.plan, ...groups.map(({ expr }) => not(isNull(expr))));
  const repeated = compare('>', columnRef(count.column), literal(1n, BIGINT));
  const plan = filter({ kind: 'aggregate', input, groups, aggregates: [count] }, repeated);
  return project(
    plan,
    groups.map(({ column }) => columnRef(column)),
    context,
  );
}

function sharedBy(
  columns: readonly StoredColumn[],
  sides: readonly (readonly Segment[])[],
  context: StatementContext,
): Plan {
  const [left, right] = sides.map((segments) => scan(columns, segments, context));
  const shared = join('semi', left.plan, right.plan, allEqual(left.columns, right.columns));
  return project(shared, left.columns.map(columnRef), context);
}

/** Checks that keys hold once `added` joins `kept`, among whose own rows they do. */
export async function checkKeys(
  table: StoredTable,
  keys: readonly UniqueKey[],
  { kept, added }: { readonly kept: readonly Segment[]; readonly added: readonly Segment[] },
  context: StatementContext,
): Promise<void> {
  if (added.length === 0) return;
  for (const key of keys) {
    const columns = keyColumns(table, key);
    const duplicate =
      (await firstRow(repeatedAmong(columns, added, context), context)) ??
      (kept.length ? await firstRow(sharedBy(columns, [kept, added], context), context) : undefined);
    if (!duplicate) continue;
    const shown = columns.map(
      ({ name, type }, i) => `${name}: ${formatValue(duplicate[i], type, context.session.timeZone)}`,
    );
    throw new LochanError(
      'constraint',
      `Duplicate key "${shown.join(', ')}" violates the ${key.primary ? 'primary key' : 'unique'} constraint of "${pathName(table.path)}". Give each row a key of its own.`,
    );
  }
}

/** Checks all of a table's constraints for segments that are to join its own. */
export async function checkAdded(
  table: StoredTable,
  added: readonly Segment[],
  context: StatementContext,
): Promise<void> {
  if (added.length === 0) return;
  checkNotNull(table, table.table.columns, added);
  await runChecks(table, added, context);
  await checkKeys(table, table.keys, { kept: table.table.segments, added }, context);
}

/** Leaves check constraints, and can read only what is stored. */
export const enclosureFor = ({ keys, checks }: StoredTable): Enclosed | undefined =>
  keys.length > 0 || checks?.length ? undefined : new Map();
