/** Whole parts of a plan as queries in Trino's SQL. */
import { trinoTableOf } from '../../../catalog/table';
import { joinKey } from '../../../plan/analysis/scope';
import { estimateRows } from '../../../plan/cost';
import { and, type Column, type ColumnId } from '../../../plan/expression';
import { ROW_NUMBER_FIELD, type Assignment, type Plan, type PlanOf } from '../../../plan/logical';
import { forTravel, quoteName, quotePath, readingOf } from '../../../sources/trino/columns';
import { allOf, spell, spellAggregate, spellKey, type Columns } from './expressions';

/** A query that has yet to choose its output among `columns`. */
export interface Select {
  /** The id of the source that has all of its tables. */
  readonly source: string;
  readonly columns: Columns;
  readonly from: string;
  readonly where: readonly string[];
  readonly groupBy?: readonly string[];
  /** Its columns are computed, so more can be computed from them only in a query around it. */
  readonly isClosed?: boolean;
}

const aliasOf = (id: ColumnId): string => `"c${id}"`;

function textOf({ from, where, groupBy }: Select, outputs: readonly string[]): string {
  const conditions = where.length ? ` WHERE ${where.join(' AND ')}` : '';
  const groups = groupBy ? ` GROUP BY ${groupBy.join(', ')}` : '';
  return `SELECT ${outputs.join(', ') || 'true'} FROM ${from}${conditions}${groups}`;
}

/** No two operators define the same id, so the columns of subqueries need no table's name. */
function nested(select: Select): Select {
  const { source, columns } = select;
  const outputs = [...columns].map(([id, sql]) => `${sql} AS ${aliasOf(id)}`);
  const aliases = new Map([...columns.keys()].map((id) => [id, aliasOf(id)]));
  return { source, columns: aliases, from: `(${textOf(select, outputs)})`, where: [] };
}

export const opened = (select: Select): Select => (select.isClosed ? nested(select) : select);

/** The query that is sent. No output is named like an input, since an ORDER BY would take the one for the other. */
export function queryOf(select: Select, wanted: readonly Column[]): string {
  const inputs = [...select.columns.values()].join().toLowerCase();
  let prefix = '"o';
  while (inputs.includes(prefix)) prefix += '_';
  return textOf(
    select,
    wanted.map(({ id, type }, i) => `${forTravel({ sql: select.columns.get(id) ?? 'NULL', type })} AS ${prefix}${i}"`),
  );
}

/** Row numbers are left out: the tab counts the rows as they come. */
export function selectOfScan({ table, columns }: PlanOf<'scan'>): Select | undefined {
  const remote = trinoTableOf(table);
  if (!remote) return undefined;
  const readings = columns
    .filter(({ field }) => field !== ROW_NUMBER_FIELD)
    .map(
      ({ id, field }) =>
        [id, readingOf(quoteName(remote.columns[field].name), remote.columns[field].type).sql] as const,
    );
  return { source: remote.source, columns: new Map(readings), from: quotePath(remote.path), where: [] };
}

function defining(assignments: readonly Pick<Assignment, 'column'>[], parts: readonly string[]): Columns {
  return new Map(assignments.map(({ column }, i) => [column.id, parts[i]]));
}

/** Without a key, a join may give far more rows than its tables have, and Trino's dynamic filters can wait for ever. */
const isKeyed = ({ left, right, conditions }: PlanOf<'join'>): boolean =>
  conditions.some((condition) => joinKey(condition, left, right)) ||
  Math.min(estimateRows(left), estimateRows(right)) <= 1;

function selectOfJoin(plan: PlanOf<'join'>): Select | undefined {
  const [left, right] = [plan.left, plan.right].map(selectOf).map((side) => side && nested(side));
  if (!left || left.source !== right?.source || plan.dependent || plan.test) return undefined;
  const columns = new Map([...left.columns, ...right.columns]);
  const on = spell(and(plan.conditions), columns);
  if (!on || plan.type === 'single' || !isKeyed(plan)) return undefined;
  const exists = `EXISTS (SELECT true FROM ${right.from} WHERE ${on})`;
  if (plan.mark) return { ...left, columns: new Map(left.columns).set(plan.mark.id, exists), isClosed: true };
  if (plan.type === 'semi' || plan.type === 'anti')
    return { ...left, where: [plan.type === 'semi' ? exists : `NOT ${exists}`] };
  return { ...left, columns, from: `${left.from} ${plan.type.toUpperCase()} JOIN ${right.from} ON ${on}` };
}

function derive(plan: Plan): Select | undefined {
  if (plan.kind === 'scan')
    return plan.columns.some(({ field }) => field === ROW_NUMBER_FIELD) ? undefined : selectOfScan(plan);
  if (plan.kind === 'join') return selectOfJoin(plan);
  if (plan.kind !== 'filter' && plan.kind !== 'project' && plan.kind !== 'aggregate') return undefined;
  const below = selectOf(plan.input);
  if (!below) return undefined;
  const input = opened(below);
  if (plan.kind === 'filter') {
    const conditions = allOf(plan.conditions.map((condition) => spell(condition, input.columns)));
    return conditions && { ...input, where: [...input.where, ...conditions] };
  }
  if (plan.kind === 'project') {
    const parts = allOf(plan.assignments.map(({ expr }) => spell(expr, input.columns)));
    const isClosed = plan.assignments.some(({ expr }) => expr.kind !== 'column');
    return parts && { ...input, columns: defining(plan.assignments, parts), isClosed };
  }
  const groupBy = allOf(plan.groups.map(({ expr }) => spellKey(expr, input.columns)));
  const calls = allOf(plan.aggregates.map((call) => spellAggregate(call, input.columns)));
  if (!groupBy || !calls || plan.grouping || groupBy.length + calls.length === 0) return undefined;
  const columns = defining([...plan.groups, ...plan.aggregates], [...groupBy, ...calls]);
  return { ...input, columns, groupBy: groupBy.length ? groupBy : undefined, isClosed: true };
}

const selects = new WeakMap<Plan, Select | undefined>();

/** The query that gives a plan's rows, if Trino can compute all of it as we would. */
export function selectOf(plan: Plan): Select | undefined {
  if (!selects.has(plan)) selects.set(plan, derive(plan));
  return selects.get(plan);
}
