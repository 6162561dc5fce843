import type { Materialization } from '../../catalog/reflection';
import type { Table } from '../../catalog/table';
import { LochanError, present } from '../../core/errors';
import { typeName } from '../../core/types';
import type { Value } from '../../core/values';
import { aggregateCall } from '../../plan/compose';
import { columnRef, compare, literal, type Expr } from '../../plan/expression';
import type { Plan, PlanOf } from '../../plan/logical';
import { filter } from '../../plan/rewriting/builders';
import { transformPlan } from '../../plan/traversal';
import { sameName } from '../../reflections/definition';
import type { StatementContext } from '../context';
import { collectValues } from '../rows';

type Watermark = NonNullable<Materialization['watermark']>;

function fieldNamed({ columns, name }: Table, column: string): Table['columns'][number] {
  const found = columns.find((candidate) => sameName(candidate.name, column));
  if (found) return found;
  throw new LochanError(
    'not_found',
    `"${name}" is refreshed by the column "${column}", which it does not have. SET REFRESH METHOD to another.`,
  );
}

function valueIn(scan: PlanOf<'scan'>, column: string): Expr {
  const { field } = fieldNamed(scan.table, column);
  const scanned = scan.columns.find((candidate) => candidate.field === field);
  return columnRef(present(scanned, 'a bound scan to have all columns'));
}

/** A bound plan of one table, over just the rows beyond a watermark. */
export const beyond = (plan: Plan, { column, value }: Watermark): Plan =>
  transformPlan(plan, (node) => {
    if (node.kind !== 'scan') return node;
    const increasing = valueIn(node, column);
    return filter(node, [compare('>', increasing, literal(value, increasing.type))]);
  });

/** A table's watermark, and whether as many rows as there were lie at or below the one before. */
export async function nextWatermark(
  scan: PlanOf<'scan'>,
  column: string,
  before: Watermark | undefined,
  statement: StatementContext,
): Promise<{ watermark: Watermark; continues: boolean }> {
  const increasing = valueIn(scan, column);
  const type = typeName(increasing.type);
  async function totals(input: Plan, ...greatest: Expr[]): Promise<Value[]> {
    const { planContext } = statement;
    const aggregates = [
      aggregateCall(planContext, 'count', []),
      ...greatest.map((x) => aggregateCall(planContext, 'max', [x])),
    ];
    const plan = await statement.normalize({ kind: 'aggregate', input, groups: [], aggregates });
    return (await collectValues(statement.runNormalized(plan)))[0];
  }
  if (before?.column === column && before.type === type && before.value !== null) {
    const [[all], [added, value]] = [await totals(scan), await totals(beyond(scan, before), increasing)];
    const watermark = { column, type, value: value ?? before.value, rowCount: Number(all) };
    if (Number(all) - Number(added) === before.rowCount) return { watermark, continues: true };
  }
  const [all, value] = await totals(scan, increasing);
  return { watermark: { column, type, value, rowCount: Number(all) }, continues: false };
}
