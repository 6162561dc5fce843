import { setRetention } from '../../catalog/changes';
import type { StoredTable } from '../../catalog/dataset';
import { BIGINT } from '../../core/types';
import { outputOf } from '../../plan/traversal';
import { countRows } from '../../segments/statistics';
import type { StatementOf } from '../../sql/ast';
import type { DatasourceAction, DatasourceStatement, Layout } from '../../sql/ast/datasources';
import type { Rows, StatementContext } from '../context';
import { fieldsOf, rowsOf } from '../rows';
import { compact } from '../writes/compaction';
import { checkNotNull } from '../writes/constraints';
import { requireKind } from '../writes/drop';
import { commit, modify } from '../writes/target';
import { compactWhole, reshape } from './compaction';
import { ingest } from './ingest';
import { defineShape, refuseConstraints } from './layout';
import { load } from './load';
import { reportOf } from './report';
import { defineRules, dropExpired } from './retention';
import { shapeOf, type Shape } from './shape';

export async function executeIngestion(
  statement: DatasourceStatement,
  context: StatementContext,
): Promise<Rows | number> {
  if (statement.kind === 'load') return load(statement, context);
  return modify(statement.table, context, async (table) => {
    const plan = await context.bind(statement.query);
    const { segments } = await ingest(table, { plan, names: outputOf(plan).map(({ name }) => name) }, context);
    await compact(table, context);
    return reportOf(segments, table.datasource?.rollup);
  });
}

/** The time column stays unless another is named. Rollup cannot be undone, so it stays too, with its metrics. */
function changedShape(table: StoredTable, layout: Layout): Shape {
  const { columns, segments } = table.table;
  const old = table.datasource;
  const { span } = layout;
  const nameOf = (id: number): { text: string; span: typeof span }[] =>
    columns.flatMap(({ field, name }) => (field === id ? { text: name, span } : []));
  const rollup = layout.rollup ?? (old?.rollup && { granularity: old.rollup.granularity, metrics: [] });
  const grouping = old?.rollup && {
    items: columns.map(({ field }) => old.rollup?.metrics.find((metric) => metric.field === field) ?? {}),
  };
  const shape = defineShape(
    columns,
    { ...layout, time: layout.time ?? (old && nameOf(old.time)[0]), rollup },
    grouping,
  );
  refuseConstraints(table, shape.datasource.rollup);
  checkNotNull(table, shape.columns, segments);
  return { ...shape, datasource: { ...old, ...shape.datasource } };
}

async function perform(action: DatasourceAction, table: StoredTable, context: StatementContext): Promise<void> {
  if (action.kind === 'setLayout') return reshape(table, changedShape(table, action.layout), context);
  const shape = shapeOf(table);
  if (action.kind === 'compact') return compactWhole(table, shape, context);
  const rules = defineRules(action.rules, context);
  await commit(context, (draft) => dropExpired(draft, setRetention(draft, table, rules)));
}

const changeFields = fieldsOf({ segments_before: BIGINT, segments: BIGINT, rows_before: BIGINT, rows: BIGINT });

export async function alterDatasource(
  { what, name, ifExists }: StatementOf<'alter'>,
  action: DatasourceAction,
  context: StatementContext,
): Promise<Rows | void> {
  if (ifExists && !context.snapshot.find(name.path)) return;
  return modify(name, context, async (table) => {
    requireKind(table, 'ALTER', what, name);
    await perform(action, table, context);
    const now = context.catalog.snapshot.datasets.get(table.id);
    const [before, after] = [table.table.segments, now?.kind === 'table' ? now.table.segments : []];
    return rowsOf(changeFields, [[before.length, after.length, countRows(before), countRows(after)].map(BigInt)]);
  });
}
