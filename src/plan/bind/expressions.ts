import { LochanError } from '../../core/errors';
import { BOOLEAN, INTEGER, NULL, VARCHAR } from '../../core/types';
import type { Expression, ExpressionOf, TypeName } from '../../sql/ast';
import { intervalConversion } from '../../sql/intervals';
import { printExpression } from '../../sql/printer';
import { call, cast, choose, compose, pliable } from '../compose';
import { and, compare, isNull, literal, not, or, type Expr } from '../expression';
import { invalid, type Site } from './binder';
import { bindCall } from './calls';
import { reusable } from './deferred';
import { bindNumber, bindParameter } from './literals';
import { bindName, nameOf } from './names';
import { bindField, bindSubscript, orForEach } from './paths';
import { bindBetween, bindComparison, bindIn, bindMatch, isComparison } from './predicates';
import { checkedExpression } from './size';
import { unpacked } from './stars';
import { bindSubquery } from './subqueries';
import { bindType } from './types';

export const bindExpression = (site: Site, node: Expression): Expr =>
  site.binder.at(
    node.span,
    node.kind === 'call' ? 2 : 1,
    () => asGroup(site, node) ?? checkedExpression(orForEach(site, node, (form) => bindNode(site, form))),
  );

export const bindCondition = (site: Site, node: Expression): Expr =>
  site.binder.at(node.span, 0, () => cast(bindExpression(site, node), BOOLEAN));

export const textOf = (node: Expression): string =>
  printExpression(node).replace(/'[^']*'|[^']+/g, (part) => (part.startsWith("'") ? part : part.toLowerCase()));

/**
 * Groups are mostly recognized after binding. That fails where an alias would hide the columns in one, and for a
 * subquery, which binds to a new column each time. So there they are recognized by their text.
 */
function asGroup(site: Site, node: Expression): Expr | undefined {
  const groups = site.block?.groupsByText;
  if (!groups?.size || !(site.prefersAliases || 'query' in node)) return undefined;
  return groups.get(textOf(node));
}

function bindNode(site: Site, node: Expression): Expr {
  switch (node.kind) {
    case 'null':
      return literal(null, NULL);
    case 'boolean':
      return literal(node.value, BOOLEAN);
    case 'number':
      return bindNumber(node.text);
    case 'string':
      return pliable(node.value, VARCHAR);
    case 'parameter':
      return bindParameter(site.binder.environment, node.name);
    case 'column':
      return bindName(site, node);
    case 'position': {
      const columns = site.scope.star();
      if (node.position - 1 in columns) return bindName(site, nameOf(columns[node.position - 1], node.span));
      throw new LochanError(
        'not_found',
        `There is no column #${node.position}: the FROM clause has ${columns.length}.`,
      );
    }
    case 'call':
      return bindCall(site, node);
    case 'unary':
      if (node.op === 'not') return not(bindCondition(site, node.operand));
      return bindSign(node.op, bindExpression(site, node.operand));
    case 'binary':
      return bindBinary(site, node);
    case 'junction':
      return (node.op === 'and' ? and : or)(node.terms.map((term) => bindCondition(site, term)));
    case 'is': {
      if (node.value !== null)
        return compare(node.negated ? 'is not' : 'is', bindCondition(site, node.operand), literal(node.value, BOOLEAN));
      const test = isNull(bindExpression(site, node.operand));
      return node.negated ? not(test) : test;
    }
    case 'match':
    case 'between':
    case 'in': {
      const test =
        node.kind === 'in'
          ? bindIn(site, node)
          : node.kind === 'match'
            ? bindMatch(site, node)
            : bindBetween(site, node);
      return node.negated ? not(test) : test;
    }
    case 'quantified':
    case 'quantifiedList':
    case 'exists':
    case 'subquery':
      return bindSubquery(site, node);
    case 'case':
      return bindCase(site, node);
    case 'cast':
      return toPrecision(cast(bindExpression(site, node.operand), bindType(node.type), node.orNull), node.type);
    case 'interval':
      return bindExpression(site, intervalConversion(node));
    case 'subscript':
      return bindSubscript(site, node);
    case 'row':
    case 'list':
      return call(
        node.kind === 'row' ? 'row' : 'list_value',
        unpacked(site, node.items).map((item) => bindExpression(site, item)),
      );
    case 'field':
      return bindField(site, bindExpression(site, node.operand), node.name);
    case 'lambda':
      throw invalid('A lambda can only be an argument of list_transform, list_filter or list_reduce.');
    case 'default':
      throw invalid('DEFAULT can only be a whole value of an INSERT or an UPDATE.');
    case 'star':
    case 'columns':
    case 'unpack':
      throw invalid(`${node.kind === 'star' ? 'A star' : 'COLUMNS'} cannot stand here.`);
  }
}

/** A cast to TIMESTAMP(0) rounds to seconds, and one to TIMESTAMP(1) up to (3) to milliseconds, as in DuckDB. */
function toPrecision(value: Expr, { modifiers: [digits = 6] }: TypeName): Expr {
  if (value.type.kind !== 'timestamp' || digits > 3) return value;
  const places = literal(digits === 0 ? -6 : -3, INTEGER);
  const rounded = call('make_timestamp', [call('round', [call('epoch_us', [value]), places])]);
  return choose([call('isfinite', [value])], [rounded], value);
}

function bindSign(op: '-' | '+' | '~' | '@', operand: Expr): Expr {
  if (op !== '+') return call(op === '@' ? 'abs' : op, [operand]);
  // A plus takes what a minus takes, and changes nothing.
  return cast(operand, call('-', [operand]).type);
}

function bindBinary(site: Site, { op, left, right }: ExpressionOf<'binary'>): Expr {
  if (isComparison(op)) return bindComparison(site, op, left, right);
  const args = [bindExpression(site, left), bindExpression(site, right)];
  if (op === '->' || op === '->>') return call(op === '->' ? 'json_extract' : 'json_extract_string', args);
  // Dremel joins text with a plus.
  if (op === '+' && args.every(({ type }) => type.kind === 'varchar')) return call('||', args);
  if (op === 'at time zone') return call('timezone', args.toReversed());
  return call(op === '^' || op === '**' ? 'pow' : op === '^@' ? 'starts_with' : op, args);
}

function bindCase(site: Site, { operand, branches, otherwise }: ExpressionOf<'case'>): Expr {
  const subject = operand && reusable(site.binder, bindExpression(site, operand));
  const conditions = branches.map(({ when }) =>
    subject
      ? site.binder.at(when.span, 0, () => compose.compare('=', subject, bindExpression(site, when)))
      : bindCondition(site, when),
  );
  const results = branches.map(({ then }) => bindExpression(site, then));
  return choose(conditions, results, otherwise ? bindExpression(site, otherwise) : literal(null, NULL));
}
