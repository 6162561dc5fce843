/** How a datasource's columns and layout follow a query that is loaded into it. */
import type { StoredColumn, StoredTable } from '../../catalog/dataset';
import type { Rollup } from '../../catalog/datasource';
import { pathName } from '../../catalog/path';
import { fitsInto } from '../../core/granularity';
import { sameType } from '../../core/types';
import { outputOf } from '../../plan/traversal';
import type { Layout } from '../../sql/ast/datasources';
import { findColumn } from '../writes/target';
import { defineShape, invalid, mergesOf, metricsOf, refuseConstraints } from './layout';
import { fieldsIn, newColumns } from './matching';
import { shapeOf, timePosition, type Shape } from './shape';
import { storedFields, type Source } from './source';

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
export function joinedShapes(table: StoredTable, source: Source, layout?: Layout): { next: Shape; written: Shape } {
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
export function redefined(table: StoredTable, source: Source, layout: Layout): Shape | undefined {
  if (table.keys.length > 0 || table.checks?.length || table.datasource?.ingestion) return undefined;
  const columns = newColumns(storedFields(source, layout), table.nextField).map((column) => {
    const old = findColumn(table.table.columns, column.name);
    return old && sameType(old.type, column.type) ? old : column;
  });
  return defineShape(columns, layout, source.grouping);
}
