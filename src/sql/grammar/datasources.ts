/** Druid's SQL for ingestion, and the clauses that describe a datasource. */
import { LochanError } from '../../core/errors';
import { findGranularity, GRANULARITIES, type Granularity } from '../../core/granularity';
import type { Name, Statement } from '../ast';
import type { Cursor } from '../cursor';
import type { DatasourceAction, EventsClause, Layout, RetentionClause } from '../ast/datasources';
import { expression } from './expressions';
import { atParenthesizedQuery, query } from './queries';
import { datasetName } from './tables';
import { typeName } from './types';

function granularity(cursor: Cursor): Granularity {
  const first = cursor.token;
  const found = findGranularity(cursor.next().text);
  if (found === 'all') cursor.accept('time');
  if (found) return found;
  const names = GRANULARITIES.join(', ').toUpperCase();
  throw new LochanError('syntax', `Expected one of ${names}, or its period, such as 'PT1H'.`, cursor.since(first));
}

function partitioning(cursor: Cursor): Pick<Layout, 'time' | 'granularity'> {
  const call = cursor.acceptOne(['floor', 'time_floor']);
  if (!call) return { granularity: granularity(cursor) };
  return cursor.parenthesized(() => {
    const time = cursor.name('a column name');
    cursor.expect(call === 'floor' ? 'to' : ',');
    return { time, granularity: granularity(cursor) };
  });
}

function rollup(cursor: Cursor): Layout['rollup'] {
  const metric = (): { merge: Name; column: Name } => ({
    merge: cursor.label('an aggregate'),
    column: cursor.parenthesized(() => cursor.name('the name of a stored column')),
  });
  return { granularity: granularity(cursor), metrics: cursor.at('(') ? cursor.parenthesizedList(metric) : [] };
}

export function layout(cursor: Cursor): Layout | undefined {
  const first = cursor.token;
  if (!cursor.accept('partitioned', 'by')) return undefined;
  const column = (): Name | number => (cursor.token.kind === 'number' ? cursor.number() : cursor.name('a column name'));
  const columns = (): (Name | number)[] => (cursor.at('(') ? cursor.parenthesizedList(column) : cursor.list(column));
  return {
    ...partitioning(cursor),
    clusteredBy: cursor.accept('clustered', 'by') ? columns() : [],
    rollup: cursor.accept('rollup', 'by') ? rollup(cursor) : undefined,
    discovers: cursor.accept('discover', 'dimensions'),
    span: cursor.since(first),
  };
}

export const eventFields = (cursor: Cursor): EventsClause['fields'] | undefined =>
  cursor.accept('from', 'events')
    ? cursor.parenthesizedList(() => ({ name: cursor.name('a field name'), type: typeName(cursor) }))
    : undefined;

export function replace(cursor: Cursor): Statement {
  const first = cursor.next();
  cursor.expect('into');
  const table = datasetName(cursor);
  const columns = cursor.at('(') && !atParenthesizedQuery(cursor) ? cursor.names() : undefined;
  cursor.expect('overwrite');
  const word = cursor.expectOne(['all', 'where', 'touched']);
  const overwrite = word === 'where' ? expression(cursor) : word;
  const rows = query(cursor);
  return { kind: 'load', table, columns, overwrite, query: rows, layout: layout(cursor), span: cursor.since(first) };
}

function retentionRule(cursor: Cursor): RetentionClause {
  const keep = cursor.expectOne(['keep', 'drop']) === 'keep';
  const reach = cursor.expectOne(['all', 'last', 'older than', 'from']);
  const bounds = reach === 'all' ? [] : [expression(cursor)];
  if (reach === 'from') bounds.push((cursor.expect('to'), expression(cursor)));
  return { keep, reach, bounds };
}

export function datasourceAction(cursor: Cursor): DatasourceAction | undefined {
  if (cursor.accept('compact')) return { kind: 'compact' };
  if (cursor.accept('set', 'retention'))
    return { kind: 'setRetention', rules: cursor.accept('none') ? [] : cursor.parenthesizedList(retentionRule) };
  const found = cursor.at('set', 'partitioned', 'by') && cursor.accept('set') && layout(cursor);
  return found ? { kind: 'setLayout', layout: found } : undefined;
}
