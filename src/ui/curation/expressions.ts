/** What curation needs to know of an expression, from its text. */
import { isNumeric, typeName, type SqlType } from '../../core/types';
import { tokenize } from '../../sql/lexer';
import { quoteString } from '../../sql/names';
import { parseExpression } from '../../sql/parser';
import { walk } from '../../sql/traversal';

/** They give another value each time, or another number of rows. */
const UNSTEADY =
  /^(random|uuid|uuidv\d|gen_random_uuid|unnest|unlist|flatten|generate_subscripts|regexp_split_to_table)$/;
const TIGHT = new Set(['column', 'call', 'cast', 'subscript', 'field', 'case', 'string', 'subquery', 'list']);

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** Its path, where it is just a column or a field of one. */
export function columnPathOf(sql: string): readonly string[] | undefined {
  const expr = parseExpression(sql);
  return expr.kind === 'column' ? expr.path : undefined;
}

/** Every word that may be a column's name, in lower case. */
export const namesIn = (sql = ''): string[] =>
  tokenize(sql).flatMap(({ kind, text }, index, all) =>
    (kind === 'word' || kind === 'quoted') && all[index + 1]?.key !== '(' && all[index - 1]?.key !== '.'
      ? text.toLowerCase()
      : [],
  );

/** Whether its value depends on nothing but its own row or group, so that it can be moved and repeated. */
export function isSteady(sql: string): boolean {
  let steady = true;
  walk(parseExpression(sql), (node) => {
    if (node.kind === 'call' && (node.over || node.within || UNSTEADY.test(node.name))) steady = false;
    if (node.kind === 'position' || node.kind === 'columns') steady = false;
  });
  return steady;
}

/** In parentheses, unless no operator beside it could take a part of it. */
export const operand = (sql: string): string => (TIGHT.has(parseExpression(sql).kind) ? sql : `(${sql})`);

export function conjoin(before: string | undefined, condition: string): string {
  const term = (sql: string): string => {
    const expr = parseExpression(sql);
    return expr.kind === 'junction' && expr.op === 'or' ? `(${sql})` : sql;
  };
  return before ? `${term(before)}\n  AND ${term(condition)}` : condition;
}

/** A value of a type, from its text. */
export function literal(text: string, type: SqlType): string {
  if (type.kind === 'varchar') return quoteString(text);
  const bare = text.trim();
  if (isNumeric(type) && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(bare)) return bare;
  if (type.kind === 'boolean' && /^(true|false)$/i.test(bare)) return bare.toLowerCase();
  return ['date', 'time', 'timestamp', 'timestamptz', 'interval'].includes(type.kind)
    ? `${type.kind.toUpperCase()} ${quoteString(bare)}`
    : `CAST(${quoteString(text)} AS ${typeName(type)})`;
}

/** Keeps just the rows with these values, or all others. Leaving out a value does not leave out NULL. */
export function valuesCondition(x: string, type: SqlType, texts: readonly (string | null)[], keep: boolean): string {
  const values = texts.flatMap((text) => (text === null ? [] : literal(text, type)));
  const hasNull = texts.includes(null);
  if (values.length === 0) return `${x} IS ${keep ? '' : 'NOT '}NULL`;
  if (values.length === 1 && !keep && !hasNull) return `${x} IS DISTINCT FROM ${values[0]}`;
  const test =
    values.length === 1
      ? `${x} ${keep ? '=' : '<>'} ${values[0]}`
      : `${x} ${keep ? '' : 'NOT '}IN (${values.join(', ')})`;
  return keep === hasNull ? `${test} OR ${x} IS NULL` : test;
}
