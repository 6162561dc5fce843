import type { Expression, Query, Statement } from './ast';
import { Cursor } from './cursor';
import { expression } from './grammar/expressions';
import { query } from './grammar/queries';
import { statement } from './grammar/statements';

/** Reads any number of statements between semicolons. Each numbers its `?` parameters from 1. */
export function parse(text: string): Statement[] {
  const cursor = new Cursor(text);
  const statements: Statement[] = [];
  while (cursor.token.kind !== 'end') {
    if (cursor.accept(';')) continue;
    cursor.parameterCount = 0;
    statements.push(cursor.nested(0, () => statement(cursor)));
    if (!cursor.at(';')) expectEnd(cursor);
  }
  return statements;
}

function expectEnd(cursor: Cursor): void {
  if (cursor.token.kind !== 'end') throw cursor.fail('the end of the statement');
}

function parseWhole<T>(text: string, rule: (cursor: Cursor) => T): T {
  const cursor = new Cursor(text);
  const result = rule(cursor);
  cursor.accept(';');
  expectEnd(cursor);
  return result;
}

export const parseQuery = (text: string): Query => parseWhole(text, query);
export const parseExpression = (text: string): Expression => parseWhole(text, expression);
