/** Druid's INSERT and REPLACE, which make the datasource where it is missing, and match columns by name. */
import { appendSegments, replaceSegments } from '../../catalog/changes';
import type { StoredColumn, StoredTable } from '../../catalog/dataset';
import type { Rollup, TimedSegment } from '../../catalog/datasource';
import { pathName } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import { fitsInto } from '../../core/granularity';
import { sameType, type Field } from '../../core/types';
import { outputOf } from '../../plan/traversal';
import type { Name, Query } from '../../sql/ast';
import type { DatasourceStatement, Layout } from '../../sql/datasource-ast';
import type { Rows, StatementContext } from '../context';
import { compact } from '../writes/compaction';
import { checkAdded, enclosureFor } from '../writes/constraints';
import { commit, findColumn, inTurn, refuseRepeats, requireTable, type TargetName } from '../writes/target';
import type { Enclosed } from '../writes/writer';
import { groupingOf, withRowCounts, type Grouping } from './grouping';
import { defineShape, invalid, mergesOf, metricsOf, refuseConstraints, storedField, timeName } from './layout';
import { columnsToStore, fieldsIn, newColumns, valuesFor, type NamedRows } from './matching';
import { ALL_TIME, overlapOf, rangesWhere, refuseOutside, remainderOf, touchedRanges } from './overwrite';
import { reportOf } from './report';
import { shapeOf } from './rewrite';
import { timePosition, type Shape } from './shape';
import { storeRows } from './store';

type Loading = Pick<DatasourceStatement & { kind: 'load' }, 'layout' | 'overwrite' | 'columns'>;

interface Source extends NamedRows {
  readonly grouping?: Grouping;
}

export async function bindSource(
  query: Query,
  renamed: readonly Name[] | undefined,
  context: StatementContext,
): Promise<Source> {
  const counted = withRowCounts(query);
  const plan = await context.bind(counted ?? query);
  const own = outputOf(plan).slice(0, counted ? -1 : undefined);
  if (renamed && renamed.length !== own.length)
    throw invalid(`There are ${renamed.length} column names, but the query has ${own.length}.`, query.span);
  return { plan, names: own.map(({ name }, i) => renamed?.[i].text ?? name), grouping: groupingOf(query, own) };
}

function storedFields(source: Source, layout: Layout | undefined): Field[] {
  refuseRepeats(source.names.map((text) => ({ text })));
  const fields = fieldsIn(source);
  const merges = mergesOf(fields, layout, source.grouping);
  return fields.map((field, i) => storedField(field, merges[i], timeName(layout)));
}

export const shapeFor = (source: Source, layout: Layout): Shape =>
  defineShape(newColumns(storedFields(source, layout), 0), layout, source.grouping);

export async function storeSource(
  { columns: all, datasource }: Shape,
  source: Source,
  context: StatementContext,
  enclosed?: Enclosed,
): Promise<TimedSegment[]> {
  const given = source.names.map((name) => findColumn(all, name));
  const columns = columnsToStore(all, given);
  return storeRows({ columns, datasource }, await valuesFor(columns, given, source.plan, context), context, enclosed);
}

/** The table's rollup, with the metrics among new columns. A statement that asks for another is refused. */
function joinedRollup(
  rollup: Rollup,
  columns: readonly StoredColumn[],
  table: StoredTable,
  source: Source,
  layout?: Layout,
): Rollup {
  const given = source.names.flatMap((name) => findColumn(columns, name) ?? []);
  const asked = metricsOf(given, mergesOf(given, layout, source.grouping));
  const differs = asked.some(
    ({ field, merge }) =>
      field < table.nextField && !rollup.metrics.some((old) => old.field === field && old.merge === merge),
  );
  if (differs || (layout?.rollup && !fitsInto(rollup.granularity, layout.rollup.granularity)))
    throw invalid(
      `"${pathName(table.path)}" is rolled up in another way, which sys.datasources shows. Follow that, or change it with ` +
        'ALTER TABLE … SET PARTITIONED BY … ROLLUP BY, or use OVERWRITE ALL.',
      layout?.span,
    );
  return { ...rollup, metrics: [...rollup.metrics, ...asked.filter(({ field }) => field >= table.nextField)] };
}

/** What the table becomes, and how this statement's rows are written, which may be by other granularities. */
function joinedShapes(table: StoredTable, source: Source, layout?: Layout): { next: Shape; written: Shape } {
  const { columns: old, datasource } = shapeOf(table);
  const time = old[timePosition({ columns: old, datasource })];
  if (layout?.time && findColumn(old, layout.time.text) !== time)
    throw invalid(`"${pathName(table.path)}" is partitioned by "${time.name}".`, layout.span);
  if (!findColumn(fieldsIn(source), time.name) && time.default === undefined)
    throw invalid(
      `The query needs a column named "${time.name}", since its columns are matched by name.`,
      layout?.span,
    );
  const added = storedFields(source, layout).filter(({ name }) => !findColumn(old, name));
  const isGrouped = outputOf(source.plan).length > source.names.length;
  if (datasource.rollup && added.length > 0 && isGrouped && !source.grouping && !layout?.rollup)
    throw invalid(
      `"${added[0].name}" is new, and it is not clear whether it is a metric. Use plain aggregates that merge, or name the metrics with ROLLUP BY.`,
    );
  const columns = [...old, ...newColumns(added, table.nextField)];
  const rollup = datasource.rollup && joinedRollup(datasource.rollup, columns, table, source, layout);
  const next = { columns, datasource: { ...datasource, rollup, discovers: layout?.discovers || datasource.discovers } };
  if (!layout) return { next, written: next };
  const given = source.names.flatMap((name) => findColumn(columns, name) ?? []);
  const grouping = layout.rollup && source.grouping;
  const own = defineShape(given, { ...layout, time: { text: time.name, span: layout.span } }, grouping).datasource;
  refuseConstraints(table, own.rollup);
  const written = {
    ...own,
    clusteredBy: own.clusteredBy.length > 0 ? own.clusteredBy : datasource.clusteredBy,
    rollup: rollup ? { ...rollup, granularity: own.rollup?.granularity ?? rollup.granularity } : own.rollup,
  };
  return { next, written: { columns, datasource: written } };
}

/** OVERWRITE ALL takes the query's columns and the statement's layout, unless the table has more to its definition. */
function redefined(table: StoredTable, source: Source, layout: Layout): Shape | undefined {
  if (table.keys.length > 0 || table.checks?.length || table.datasource?.ingestion) return undefined;
  const columns = newColumns(storedFields(source, layout), table.nextField).map((column) => {
    const old = findColumn(table.table.columns, column.name);
    return old && sameType(old.type, column.type) ? old : column;
  });
  return defineShape(columns, layout, source.grouping);
}

async function loadInto(
  table: StoredTable,
  source: Source,
  { layout, overwrite }: Loading,
  context: StatementContext,
): Promise<Rows | number> {
  const anew = overwrite === 'all' && layout && redefined(table, source, layout);
  if (!anew && !table.datasource)
    throw invalid(`"${pathName(table.path)}" is not partitioned by time. Begin with ALTER TABLE … SET PARTITIONED BY.`);
  const { next, written } = anew ? { next: anew, written: anew } : joinedShapes(table, source, layout);
  const asked = typeof overwrite === 'object' ? rangesWhere(overwrite, next, context) : undefined;
  const enclosed = enclosureFor(table);
  const added = await storeSource(written, source, context, enclosed);
  const ranges = asked ?? (overwrite === 'all' ? [ALL_TIME] : overwrite ? touchedRanges(added, written) : []);
  if (asked) await refuseOutside(added, written, asked, context, enclosed);
  const claims = (segment: TimedSegment): boolean => overwrite === 'all' || overlapOf(segment, next, ranges) !== 'none';
  const removed = table.table.segments.filter(claims);
  const segments = [...added, ...(overwrite === 'all' ? [] : await remainderOf(removed, next, ranges, context))];
  const kept = table.table.segments.filter((segment) => !claims(segment));
  await checkAdded({ ...table, table: { ...table.table, columns: next.columns, segments: kept } }, segments, context);
  await commit(
    context,
    (draft) =>
      anew || removed.length > 0
        ? replaceSegments(draft, table, { removed, added: segments, claims, isEdit: true }, next)
        : appendSegments(draft, table, segments, next, claims),
    enclosed,
  );
  await compact(table, context);
  return reportOf(added, written.datasource.rollup);
}

function loadFrom(
  name: TargetName,
  bind: () => Promise<Source>,
  loading: Loading,
  context: StatementContext,
): Promise<Rows | number> {
  return inTurn(name, context, async () => {
    const { layout, overwrite } = loading;
    if (context.snapshot.find(name.path) || !layout)
      return loadInto(requireTable(context.snapshot, name), await bind(), loading, context);
    const source = await bind();
    const shape = shapeFor(source, layout);
    const asked = typeof overwrite === 'object' && rangesWhere(overwrite, shape, context);
    const enclosed: Enclosed = new Map();
    const segments = await storeSource(shape, source, context, enclosed);
    if (asked) await refuseOutside(segments, shape, asked, context, enclosed);
    await commit(
      context,
      (draft) => {
        if (draft.snapshot.find(name.path)) throw new LochanError('conflict', 'Another tab has just made this table.');
        draft.createTable(name.path, { ...shape, segments });
      },
      enclosed,
    );
    return reportOf(segments, shape.datasource.rollup);
  });
}

export const loadQuery = (
  name: TargetName,
  query: Query,
  loading: Loading,
  context: StatementContext,
): Promise<Rows | number> => loadFrom(name, () => bindSource(query, loading.columns, context), loading, context);

/** For rows that no query gives. */
export const load = (
  name: TargetName,
  rows: NamedRows,
  loading: Loading,
  context: StatementContext,
): Promise<Rows | number> => loadFrom(name, async () => rows, loading, context);
