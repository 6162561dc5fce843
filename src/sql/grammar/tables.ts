/** The FROM clause. */
import { LochanError } from '../../core/errors';
import type { DatasetName, Expression, Join, Name, Sample, TableAlias, TableExpression } from '../ast';
import type { Cursor } from '../cursor';
import { expression } from './expressions';
import { pivotClause, unpivotClause } from './pivots';
import { atParenthesizedQuery, atQuery, query, selectAll } from './queries';

export function datasetName(cursor: Cursor): DatasetName {
  const first = cursor.token;
  const path = [cursor.name('a dataset').text];
  while (cursor.accept('.')) cursor.extend(path);
  return { path, span: cursor.since(first) };
}

export function fromClause(cursor: Cursor): TableExpression {
  return cursor.nested(1, () => {
    const first = cursor.token;
    let left = joinedTable(cursor);
    while (cursor.accept(',') && !cursor.atListEnd() && !cursor.at('select')) {
      cursor.deepen();
      left = { kind: 'join', type: 'cross', left, right: joinedTable(cursor), span: cursor.since(first) };
    }
    return left;
  });
}

const joinStarts = new Set('join inner left right full cross semi anti natural asof positional'.split(' '));

export function joinedTable(cursor: Cursor): TableExpression {
  return cursor.nested(1, () => {
    const first = cursor.token;
    let left = tablePrimary(cursor);
    for (;;) {
      if (joinStarts.has(cursor.token.key)) left = { ...join(cursor, left), span: cursor.since(first) };
      else if (cursor.at('pivot')) left = { ...pivotClause(cursor, left), alias: tableAlias(cursor) };
      else if (cursor.at('unpivot')) left = { ...unpivotClause(cursor, left), alias: tableAlias(cursor) };
      else return left;
      cursor.deepen();
    }
  });
}

function join(cursor: Cursor, left: TableExpression): Omit<Join, 'span'> {
  const mode = cursor.acceptOne(['natural', 'asof', 'positional']);
  let type: Join['type'] = cursor.acceptOne(['inner', 'left', 'right', 'full', 'cross', 'semi', 'anti']) ?? 'inner';
  if (type === 'left') type = cursor.acceptOne(['semi', 'anti']) ?? type;
  cursor.accept('outer');
  cursor.expect('join');
  if (type === 'cross' || mode === 'natural' || mode === 'positional')
    return { kind: 'join', type, mode, left, right: tablePrimary(cursor) };
  // In `a JOIN b JOIN c ON … ON …`, the right side is itself a join.
  const joined = { kind: 'join', type, mode, left, right: joinedTable(cursor) } as const;
  return cursor.expectOne(['on', 'using']) === 'on'
    ? { ...joined, on: expression(cursor) }
    : { ...joined, using: cursor.names() };
}

function tableAlias(cursor: Cursor): TableAlias | undefined {
  const name = cursor.at('omit', 'record') ? undefined : cursor.alias();
  return name && { name, columns: cursor.at('(') ? cursor.names() : [] };
}

export function tablePrimary(cursor: Cursor): TableExpression {
  const prefix = cursor.peek(1).key === ':' ? { name: cursor.label(), columns: [] } : undefined;
  if (prefix) cursor.next();
  cursor.accept('lateral');
  const table = tableSource(cursor);
  const alias = prefix ?? tableAlias(cursor);
  const sampled = cursor.accept('tablesample') ? sample(cursor) : undefined;
  if (!alias && !sampled) return table;
  if (table.kind !== 'join' && !table.alias) return { ...table, alias, sample: sampled };
  const { span } = table;
  return { kind: 'derived', query: { kind: 'query', body: selectAll(table), span }, alias, sample: sampled, span };
}

function tableSource(cursor: Cursor): TableExpression {
  const first = cursor.token;
  if (first.kind === 'string') return { kind: 'url', url: cursor.next().text, span: cursor.since(first) };
  if (atParenthesizedQuery(cursor))
    return { kind: 'derived', query: cursor.parenthesized(query), span: cursor.since(first) };
  if (cursor.at('values') && atQuery(cursor))
    return { kind: 'derived', query: query(cursor), span: cursor.since(first) };
  if (cursor.at('(')) return cursor.parenthesized(joinedTable);
  if (cursor.accept('table')) return cursor.parenthesized(joinedTable);
  const name = datasetName(cursor);
  if (!cursor.accept('(')) return { kind: 'table', name, span: name.span };

  const args: Expression[] = [];
  const options: { name: Name; value: Expression }[] = [];
  while (!cursor.accept(')')) {
    if (args.length + options.length > 0) cursor.expect(',');
    if (['=', ':=', '=>'].includes(cursor.peek(1).key))
      options.push({ name: cursor.label(), value: (cursor.next(), expression(cursor)) });
    else args.push(expression(cursor));
  }
  const ordinality = cursor.accept('with', 'ordinality');
  const span = cursor.since(first);
  return { kind: 'function', name: name.path.join('.').toLowerCase(), args, options, ordinality, span };
}

const methods = ['system', 'bernoulli', 'reservoir'];

function sampleSize(cursor: Cursor): Sample {
  const first = cursor.token;
  const size = cursor.number();
  const word = cursor.acceptOne(['%', 'percent', 'rows']);
  const unit = word === '%' || word === 'percent' ? 'percent' : 'rows';
  if (unit === 'percent' && size > 100)
    throw new LochanError('invalid_argument', 'A sample is at most 100%.', cursor.since(first));
  return { size, unit };
}

/** `10%`, `10 ROWS (reservoir, 42)` or `bernoulli(10 PERCENT) REPEATABLE (42)`. */
export function sample(cursor: Cursor): Sample {
  const size = cursor.acceptOne(methods) || cursor.at('(') ? cursor.parenthesized(sampleSize) : sampleSize(cursor);
  let seed: number | undefined;
  if (cursor.accept('repeatable')) seed = cursor.parenthesized(() => cursor.number());
  else if (cursor.accept('(')) {
    cursor.expectOne(methods);
    if (cursor.accept(',')) seed = cursor.number();
    cursor.expect(')');
  }
  return { ...size, seed };
}
