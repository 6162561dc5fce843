/** The reflections that would cover one query. */
import type { Dataset } from '../../catalog/dataset';
import type { ReflectionLayout } from '../../catalog/reflection';
import { isNested } from '../../core/nested';
import { conjuncts, type Expr } from '../../plan/expression';
import type { Plan, PlanOf } from '../../plan/logical';
import { pruneColumns } from '../../plan/rules/prune-columns';
import { nodesOf } from '../../plan/traversal';
import { patternsIn, type Pattern } from '../../reflections/advice/pattern';
import { Hints } from '../../reflections/hints';
import type { Query } from '../../sql/ast';
import type { StatementContext } from '../context';
import { planOverViews } from './automatic/observe';
import { layoutFor } from './automatic/sizes';
import { bindAnchor } from './binding';
import { substitute } from './substitution';

/** A view's size is unknown without running it, so it counts as larger than the tables that it is joined to. */
const VIEW_ROWS = 1e9;

interface Covering {
  readonly dataset: Dataset;
  readonly layout: ReflectionLayout;
}

const scansIn = (plan: Plan): PlanOf<'scan'>[] => nodesOf(plan).filter((node) => node.kind === 'scan');

/** Fractions as dimensions, as in `sum(price * discount)`, would leave about as many groups as there are rows. */
function groupsPoorly({ datasetId, dimensions }: Pattern, plan: Plan): boolean {
  const columns = scansIn(plan).find(({ table }) => table.id === datasetId)?.table.columns ?? [];
  return columns.some(
    ({ name, type }) =>
      ['float', 'double', 'decimal'].includes(type.kind) && dimensions.some(({ column }) => column === name),
  );
}

/** The column that a condition holds against constants, so that rows in its order could be skipped. */
function boundedBy({ kind, args }: Expr): Expr | undefined {
  const [column, ...others] = args.filter((arg) => arg.kind !== 'literal');
  return (kind === 'compare' || kind === 'in') && others.length === 0 ? column : undefined;
}

function rawLayout(id: string, plan: Plan): ReflectionLayout {
  const scans = scansIn(plan).filter(({ table }) => table.id === id);
  const read = scans.flatMap(({ columns }) => columns);
  const bounded = nodesOf(plan)
    .flatMap((node) => (node.kind === 'filter' ? node.conditions.flatMap(conjuncts).map(boundedBy) : []))
    .flatMap((expr) => read.filter((column) => expr?.kind === 'column' && expr.id === column.id))
    .filter(({ type }) => !isNested(type));
  const namesOf = (wanted: typeof read): string[] =>
    scans[0].table.columns.filter(({ field }) => wanted.some((other) => other.field === field)).map(({ name }) => name);
  // In another order, it would not serve a query that takes the table's first rows.
  const keepsOrder =
    nodesOf(plan).some(({ kind }) => kind === 'limit') && !nodesOf(plan).some(({ kind }) => kind === 'sort');
  const sortBy = keepsOrder ? [] : namesOf(bounded.slice(0, 1));
  return { ...layoutFor({ dimensions: [], measures: [] }), type: 'raw', display: namesOf(read), sortBy };
}

/**
 * One for each of the query's aggregates. If none can be stored, a raw one for each dataset that it names.
 * Datasets that reflections already answer for are left out.
 */
export async function coveringFor(query: Query, statement: StatementContext): Promise<Covering[]> {
  const { snapshot, planContext } = statement;
  const normalized = await statement.normalize(await statement.bind(query));
  const today = await substitute(normalized, statement, new Hints([], true), () => undefined);
  const unserved = new Set(scansIn(today.plan).map(({ table }) => table.id));
  const isRead = (dataset: Dataset): boolean =>
    bindAnchor(dataset, statement, planContext).inputs.some(({ id }) => unserved.has(id));
  const { plan } = planOverViews(query, VIEW_ROWS, statement);
  const on = (id: string, layout: ReflectionLayout): Covering[] => {
    const dataset = snapshot.datasets.get(id);
    const fieldCount = layout.display.length + layout.dimensions.length + layout.measures.length;
    return dataset && fieldCount > 0 && isRead(dataset) ? [{ dataset, layout }] : [];
  };
  const patterns = patternsIn(plan, (id) => snapshot.datasets.get(id)?.path, planContext);
  const aggregates = [...new Map(patterns.map((pattern) => [JSON.stringify(pattern), pattern])).values()].flatMap(
    (pattern) => on(pattern.datasetId, layoutFor((groupsPoorly(pattern, plan) && pattern.alternative) || pattern)),
  );
  if (patterns.length > 0) return aggregates;
  const pruned = pruneColumns.apply(plan, planContext);
  return [...new Set(scansIn(pruned).map(({ table }) => table.id))].flatMap((id) => on(id, rawLayout(id, pruned)));
}
