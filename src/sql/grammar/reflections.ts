/** What ALTER can do to a dataset's reflections and metadata. */
import type { AlterAction, MeasureKind, Name, ReflectionDefinition, TimeGrain } from '../ast';
import type { Cursor } from '../cursor';
import { policyChange } from './refresh';
import { datasetName } from './tables';

const grains: readonly TimeGrain[] = ['minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'];
const measureKinds: readonly MeasureKind[] = ['sum', 'count', 'min', 'max', 'approximate count distinct'];

export function reflectionAction(cursor: Cursor): AlterAction | undefined {
  const change = policyChange(cursor);
  if (change) return { kind: 'setRefreshPolicy', change };
  if (cursor.accept('create')) {
    const kind = cursor.expectOne(['raw', 'aggregate', 'aggregation', 'external']);
    cursor.expect('reflection');
    const name = cursor.name();
    cursor.expect('using');
    if (kind === 'external')
      return { kind: 'createReflection', name, definition: { kind, target: datasetName(cursor) } };
    return { kind: 'createReflection', name, definition: kind === 'raw' ? raw(cursor) : aggregate(cursor) };
  }
  if (cursor.accept('refresh'))
    return {
      kind: cursor.expectOne(['reflections', 'metadata']) === 'metadata' ? 'refreshMetadata' : 'refreshReflections',
    };
  if (cursor.accept('forget', 'metadata')) return { kind: 'forgetMetadata' };
  // `DROP reflection` alone drops a column of that name.
  const verb =
    cursor.at('drop') && !atReflectionName(cursor) ? undefined : cursor.acceptOne(['drop', 'enable', 'disable']);
  if (!verb) return undefined;
  cursor.expect('reflection');
  return { kind: `${verb}Reflection`, name: cursor.name() };
}

const atReflectionName = (cursor: Cursor): boolean =>
  cursor.peek(1).key === 'reflection' && ['word', 'quoted'].includes(cursor.peek(2).kind);

function layout(cursor: Cursor): Record<'distributeBy' | 'partitionBy' | 'localSortBy', Name[]> {
  const columns: Partial<Record<string, Name[]>> = {};
  for (let word; (word = cursor.acceptOne(['distribute', 'partition', 'localsort'].filter((key) => !columns[key])));) {
    cursor.expect('by');
    columns[word] = cursor.names();
  }
  return {
    distributeBy: columns.distribute ?? [],
    partitionBy: columns.partition ?? [],
    localSortBy: columns.localsort ?? [],
  };
}

function raw(cursor: Cursor): ReflectionDefinition {
  cursor.expect('display');
  return { kind: 'raw', display: cursor.names(), ...layout(cursor) };
}

function aggregate(cursor: Cursor): ReflectionDefinition {
  const section = <T>(word: string, item: () => T): T[] =>
    !cursor.accept(word) || cursor.accept('(', ')') ? [] : cursor.parenthesizedList(item);
  if (!cursor.at('dimensions') && !cursor.at('measures')) cursor.expect('dimensions');
  const dimensions = section('dimensions', () => ({
    column: cursor.name('a column name'),
    grain: cursor.accept('by') ? cursor.expectOne(grains) : undefined,
  }));
  const measures = section('measures', () => ({
    column: cursor.name('a column name'),
    kinds: cursor.at('(') ? cursor.parenthesizedList(() => cursor.expectOne(measureKinds)) : [],
  }));
  return { kind: 'aggregate', dimensions, measures, ...layout(cursor) };
}
