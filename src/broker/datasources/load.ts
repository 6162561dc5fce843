/** Druid's INSERT and REPLACE, which make the datasource where it is missing, and match columns by name. */
import { appendSegments, replaceSegments } from '../../catalog/changes';
import type { StoredTable } from '../../catalog/dataset';
import type { TimedSegment } from '../../catalog/datasource';
import type { Draft } from '../../catalog/draft';
import { LochanError } from '../../core/errors';
import type { StatementOf } from '../../sql/ast';
import type { Layout } from '../../sql/ast/datasources';
import type { Rows, StatementContext } from '../context';
import { compact } from '../writes/compaction';
import { checkAdded, enclosureFor } from '../writes/constraints';
import { commit, inTurn, requireTable } from '../writes/target';
import type { Enclosed } from '../writes/writer';
import { joinedShapes, redefined } from './evolution';
import { overlapOf, rangesWhere, refuseOutside, remainderOf, touchedRanges } from './overwrite';
import { reportOf } from './report';
import { bindSource, shapeFor, storeSource, type Source } from './source';

type Loading = StatementOf<'load'>;

async function loadInto(
  table: StoredTable,
  source: Source,
  { layout, overwrite }: Loading,
  context: StatementContext,
): Promise<Rows | number> {
  const anew = overwrite === 'all' && layout && redefined(table, source, layout);
  const { next, written } = anew ? { next: anew, written: anew } : joinedShapes(table, source, layout);
  const asked = typeof overwrite === 'object' ? rangesWhere(overwrite, next, context) : undefined;
  const enclosed = enclosureFor(table);
  const added = await storeSource(written, source, context, enclosed);
  const ranges = asked ?? (overwrite === 'touched' ? touchedRanges(added, written) : []);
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

async function loadNew(
  { table: { path }, overwrite }: Loading,
  layout: Layout,
  source: Source,
  context: StatementContext,
): Promise<Rows | number> {
  const shape = shapeFor(source, layout);
  const asked = typeof overwrite === 'object' && rangesWhere(overwrite, shape, context);
  const enclosed: Enclosed = new Map();
  const segments = await storeSource(shape, source, context, enclosed);
  if (asked) await refuseOutside(segments, shape, asked, context, enclosed);
  function create(draft: Draft): void {
    if (draft.snapshot.find(path))
      throw new LochanError('conflict', 'Another tab has just made this table. Try again.');
    draft.createTable(path, { ...shape, segments });
  }
  await commit(context, create, enclosed);
  return reportOf(segments, shape.datasource.rollup);
}

export const load = (statement: Loading, context: StatementContext): Promise<Rows | number> =>
  inTurn(statement.table, context, async () => {
    const { table, query, columns, layout } = statement;
    const source = await bindSource(query, columns, context);
    return layout && !context.snapshot.find(table.path)
      ? loadNew(statement, layout, source, context)
      : loadInto(requireTable(context.snapshot, table), source, statement, context);
  });
