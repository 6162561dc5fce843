/** Comparisons, also of row values, and BETWEEN, IN and the pattern operators. */
import { LochanError } from '../../core/errors';
import { BOOLEAN } from '../../core/types';
import type { Value } from '../../core/values';
import type { BinaryOperator, Expression, ExpressionOf } from '../../sql/ast';
import { unsupported } from '../../sql/cursor';
import { call, comparable, compose } from '../compose';
import { and, compare, FALSE, isNull, literal, not, or, type Comparison, type Expr } from '../expression';
import { rowOf } from '../nesting';
import type { Site } from './binder';
import { folded, isConstant } from './constants';
import { defer, reusable } from './deferred';
import { bindExpression } from './expressions';
import { refsOf } from './operators';
import { tableOf } from './values';

const comparisons = {
  '=': '=',
  '<>': '<>',
  '<': '<',
  '<=': '<=',
  '>': '>',
  '>=': '>=',
  'is distinct from': 'is not',
  'is not distinct from': 'is',
} as const satisfies Partial<Record<BinaryOperator, Comparison>>;

export const isComparison = (op: BinaryOperator): op is keyof typeof comparisons => op in comparisons;

/** The fields of a row value, or the one value that anything else is. */
export const bindFields = (site: Site, node: Expression): Expr[] =>
  node.kind === 'row' && node.items.length > 1
    ? node.items.map((item) => reusable(site.binder, bindExpression(site, item)))
    : [bindExpression(site, node)];

export function checkWidths(left: readonly unknown[], right: readonly unknown[]): void {
  if (left.length === right.length) return;
  const values = ({ length }: readonly unknown[]): string => (length === 1 ? 'one value' : `a row of ${length} values`);
  throw new LochanError('type_mismatch', `Cannot compare ${values(left)} with ${values(right)}.`);
}

const isStructAndRow = (a: readonly Expr[], b: readonly Expr[]): boolean =>
  a.length === 1 && a[0].type.kind === 'struct' && b.length > 1;
const asOne = (fields: readonly Expr[]): Expr => (fields.length > 1 ? rowOf(fields) : fields[0]);

/** Rows compare as DuckDB's structs do: field by field, with NULL equal to itself and above all else. */
export function compareFields(op: Comparison, left: readonly Expr[], right: readonly Expr[]): Expr {
  if (isStructAndRow(left, right) || isStructAndRow(right, left)) return compose.compare(op, asOne(left), asOne(right));
  checkWidths(left, right);
  if (left.length === 1) return compose.compare(op, left[0], right[0]);
  const same = left.map((field, i) => compose.compare('is', field, right[i]));
  if (op === '=' || op === 'is') return and(same);
  if (op === '<>' || op === 'is not') return not(and(same));
  const [low, high] = op.startsWith('<') ? [left, right] : [right, left];
  const decidedAt = low.map((field, i) => {
    const isLess = compose.coalesce(compose.compare('<', field, high[i]), not(isNull(field)));
    return and([...same.slice(0, i), isLess]);
  });
  return or(op.endsWith('=') ? [...decidedAt, and(same)] : decidedAt);
}

export const bindComparison = (site: Site, op: keyof typeof comparisons, left: Expression, right: Expression): Expr =>
  compareFields(comparisons[op], bindFields(site, left), bindFields(site, right));

export function bindBetween(site: Site, node: ExpressionOf<'between'>): Expr {
  const [fields, low, high] = [node.operand, node.low, node.high].map((part) => bindFields(site, part));
  if (fields.length > 1 || low.length > 1 || high.length > 1)
    return and([compareFields('>=', fields, low), compareFields('<=', fields, high)]);
  const [value, least, greatest] = comparable([reusable(site.binder, fields[0]), low[0], high[0]], '<');
  return and([compare('>=', value, least), compare('<=', value, greatest)]);
}

/** With more constants than this to convert or match one by one, a list becomes a table that is joined. */
const LONG_LIST = 64;

export function bindIn(site: Site, node: ExpressionOf<'in'>): Expr {
  const { binder } = site;
  const fields = bindFields(site, node.operand).map((field) => reusable(binder, field));
  if (node.items.length === 0) return FALSE;
  const rows = node.items
    .map((item) => bindFields(site, item))
    .map((row) => (isStructAndRow(fields, row) ? [rowOf(row)] : row));
  for (const row of rows) checkWidths(fields, row);
  const columns = fields.map((field, i) => comparable([field, ...rows.map((row) => row[i])], '='));
  const subject = columns.map((column) => column[0]);
  const candidates = rows.map((_, r) => columns.map((column) => column[r + 1]));

  const isRow = fields.length > 1;
  const slow = candidates.filter((row) => isRow || row[0].kind !== 'literal');
  if (slow.length > LONG_LIST && slow.every((row) => row.every(isConstant))) {
    const plan = tableOf(binder, candidates, []);
    const test = compareFields('=', subject, refsOf(plan));
    const column = binder.context.newColumn('in', BOOLEAN);
    return defer(binder, {
      kind: 'mark',
      column,
      plan,
      ...(isRow ? { conditions: [test] } : { conditions: [], test }),
    });
  }
  if (isRow) return or(candidates.map((row) => compareFields('=', subject, row)));
  return among(
    subject[0],
    candidates.map(([item]) => folded(binder, item)),
  );
}

function among(subject: Expr, items: readonly Expr[]): Expr {
  const values: Value[] = [];
  const tests: Expr[] = [];
  for (const item of items) {
    if (item.kind !== 'literal') tests.push(compare('=', subject, item));
    else if (item.value === null) tests.push(literal(null, BOOLEAN));
    else values.push(item.value);
  }
  if (values.length === 0) return or(tests);
  const isListed: Expr =
    values.length === 1
      ? compare('=', subject, literal(values[0], subject.type))
      : { kind: 'in', type: BOOLEAN, args: [subject], values };
  return or([isListed, ...tests]);
}

export function bindMatch(site: Site, { op, operand, pattern, escape }: ExpressionOf<'match'>): Expr {
  if (escape && op !== 'like' && op !== 'ilike') throw unsupported(`${op.toUpperCase()} with ESCAPE`, escape.span);
  const args = (escape ? [operand, pattern, escape] : [operand, pattern]).map((arg) => bindExpression(site, arg));
  return call(op === 'similar to' ? 'regexp_full_match' : op, args);
}
