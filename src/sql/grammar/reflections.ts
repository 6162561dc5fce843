/** What ALTER can do to a dataset's reflections and metadata. */
import { GRAINS, MEASURE_KINDS, type MeasureKind } from '../../core/reflection-fields';
import type { AlterAction, Name, ReflectionDefinition, ReflectionDimension, ReflectionLayout } from '../ast';
import type { Cursor } from '../cursor';
import { policyChange } from './refresh';
import { datasetName } from './tables';

export function reflectionAction(cursor: Cursor): AlterAction | undefined {
  const change = policyChange(cursor);
  if (change) return { kind: 'setRefreshPolicy', change };
  if (cursor.accept('create')) {
    const orReplace = cursor.accept('or', 'replace');
    const kind = cursor.expectOne(['raw', 'aggregate', 'aggregation', 'external']);
    cursor.expect('reflection');
    const name = cursor.name();
    cursor.expect('using');
    if (kind === 'external')
      return { kind: 'createReflection', name, orReplace, definition: { kind, target: target(cursor) } };
    return { kind: 'createReflection', name, orReplace, definition: kind === 'raw' ? raw(cursor) : aggregate(cursor) };
  }
  if (cursor.accept('refresh'))
    return {
      kind: cursor.expectOne(['reflections', 'metadata']) === 'metadata' ? 'refreshMetadata' : 'refreshReflections',
    };
  if (cursor.accept('export', 'reflection')) {
    const name = cursor.name();
    cursor.expect('to');
    if (cursor.token.kind !== 'string') throw cursor.fail('a file name in single quotes');
    return { kind: 'exportReflection', name, file: cursor.next().text };
  }
  // `RENAME reflection TO r` renames a column of that name.
  if (cursor.at('rename') && atReflectionName(cursor) && cursor.peek(3).key === 'to') {
    cursor.expect('rename', 'reflection');
    return { kind: 'renameReflection', name: cursor.name(), to: (cursor.expect('to'), cursor.name()) };
  }
  if (cursor.accept('forget', 'metadata')) return { kind: 'forgetMetadata' };
  // `DROP reflection` alone drops a column of that name.
  const verb =
    cursor.at('drop') && !atReflectionName(cursor) ? undefined : cursor.acceptOne(['drop', 'enable', 'disable']);
  if (!verb) return undefined;
  cursor.expect('reflection');
  return { kind: `${verb}Reflection`, name: cursor.name() };
}

function target(cursor: Cursor): Extract<ReflectionDefinition, { kind: 'external' }>['target'] {
  const first = cursor.token;
  return first.kind === 'string' ? { url: cursor.next().text, span: cursor.since(first) } : datasetName(cursor);
}

const atReflectionName = (cursor: Cursor): boolean =>
  cursor.peek(1).key === 'reflection' && ['word', 'quoted'].includes(cursor.peek(2).kind);

/** `t BY MONTH`, or as Dremio partitions, `month(t)`. */
function dimension(cursor: Cursor): ReflectionDimension {
  if (cursor.peek(1).key === '(') {
    const grain = cursor.expectOne(GRAINS);
    cursor.expect('(');
    const column = cursor.name('a column name');
    cursor.expect(')');
    return { column, grain };
  }
  return { column: cursor.name('a column name'), grain: cursor.accept('by') ? cursor.expectOne(GRAINS) : undefined };
}

function layout(cursor: Cursor): ReflectionLayout {
  let distributeBy: Name[] | undefined, localSortBy: Name[] | undefined, striped: boolean | undefined;
  let partitionBy: ReflectionDimension[] | undefined;
  for (;;) {
    if (!distributeBy && cursor.accept('distribute', 'by')) distributeBy = cursor.names();
    else if (!localSortBy && cursor.accept('localsort', 'by')) localSortBy = cursor.names();
    else if (!partitionBy && ['striped', 'consolidated', 'partition'].some((word) => cursor.at(word))) {
      striped = cursor.acceptOne(['striped', 'consolidated']) === 'striped' || undefined;
      cursor.expect('partition');
      cursor.expect('by');
      partitionBy = cursor.parenthesizedList(() => dimension(cursor));
    } else
      return {
        distributeBy: distributeBy ?? [],
        partitionBy: partitionBy ?? [],
        striped,
        localSortBy: localSortBy ?? [],
      };
  }
}

function measureKind(cursor: Cursor): MeasureKind {
  return cursor.accept('approx', 'count', 'distinct') ? 'approximate count distinct' : cursor.expectOne(MEASURE_KINDS);
}

function raw(cursor: Cursor): ReflectionDefinition {
  cursor.expect('display');
  return { kind: 'raw', display: cursor.names(), ...layout(cursor) };
}

function aggregate(cursor: Cursor): ReflectionDefinition {
  const section = <T>(word: string, item: () => T): T[] =>
    !cursor.accept(word) || cursor.accept('(', ')') ? [] : cursor.parenthesizedList(item);
  if (!cursor.at('dimensions') && !cursor.at('measures')) cursor.expect('dimensions');
  const dimensions = section('dimensions', () => dimension(cursor));
  const measures = section('measures', () => ({
    column: cursor.name('a column name'),
    kinds: cursor.at('(') ? cursor.parenthesizedList(() => measureKind(cursor)) : [],
  }));
  return { kind: 'aggregate', dimensions, measures, ...layout(cursor) };
}
