/** Expressions are spelled as DuckDB spells them, because that text is also the name of an output column. */
import type { Call, Expression, ExpressionOf, Ordering, Star, WindowBound, WindowSpecification } from '../ast';
import { intervalConversion } from '../intervals';
import { phrase, printType, quoteName, quotePath, quoteString } from '../names';
import { printQuery } from './queries';

export const printList = (items: readonly Expression[]): string => items.map(printExpression).join(', ');

const negation = (text: string, negated: boolean): string => (negated ? `(NOT ${text})` : text);
const opposites = { '=': '!=', '<>': '=', '<': '>=', '<=': '>', '>': '<=', '>=': '<' };
const symbol = (op: string): string => (op === '<>' ? '!=' : op.toUpperCase());

export function printExpression(node: Expression): string {
  const print = printExpression;
  switch (node.kind) {
    case 'null':
    case 'default':
      return node.kind.toUpperCase();
    case 'boolean':
      return `CAST('${node.value ? 't' : 'f'}' AS BOOLEAN)`;
    case 'number':
      return node.text;
    case 'string':
      return quoteString(node.value);
    case 'parameter':
      return `$${node.name}`;
    case 'column':
      return quotePath(node.path);
    case 'position':
      return `#${node.position}`;
    case 'star':
      return printStar(node);
    case 'unpack':
      return `*${printExpression({ ...node, kind: 'columns' })}`;
    case 'columns':
      return `COLUMNS(${print(node.selector)})`;
    case 'call':
      return printCall(node);
    case 'unary': {
      if (node.op === 'not') return negation(print(node.operand), true);
      return `${node.op}(${print(node.operand)})`;
    }
    case 'binary':
      if (node.op === 'at time zone') return `main.timezone(${printList([node.right, node.left])})`;
      return `(${printOperand(node.left)} ${symbol(node.op)} ${printOperand(node.right)})`;
    case 'junction':
      return `(${node.terms.map(print).join(` ${symbol(node.op)} `)})`;
    case 'is':
      if (node.value === null) return `(${print(node.operand)} IS ${node.negated ? 'NOT ' : ''}NULL)`;
      return `(CAST(${print(node.operand)} AS BOOLEAN) IS ${node.negated ? '' : 'NOT '}DISTINCT FROM ${node.value})`;
    case 'match':
      return printMatch(node);
    case 'between':
      return negation(`(${print(node.operand)} BETWEEN ${print(node.low)} AND ${print(node.high)})`, node.negated);
    case 'in':
      return `(${print(node.operand)} ${node.negated ? 'NOT ' : ''}IN ${node.items.length ? `(${printList(node.items)})` : '[]'})`;
    case 'quantified': {
      const isAll = node.quantifier === 'all';
      const op = isAll ? opposites[node.op] : symbol(node.op);
      return negation(`(${print(node.operand)} ${op} ANY(${printQuery(node.query)}))`, isAll);
    }
    case 'exists':
      return `EXISTS(${printQuery(node.query)})`;
    case 'subquery':
      return `${node.asList ? 'ARRAY' : ''}(${printQuery(node.query)})`;
    case 'quantifiedList':
      return `(${print(node.operand)} ${symbol(node.op)} ${symbol(node.quantifier)}(${print(node.list)}))`;
    case 'field':
      return `(${print(node.operand)}).${quoteName(node.name)}`;
    case 'lambda': {
      const names = node.parameters.map(({ text }) => quoteName(text)).join(', ');
      if (!node.arrow) return `(lambda ${names}: ${print(node.body)})`;
      return `${node.parameters.length > 1 ? `(${names})` : names} -> ${print(node.body)}`;
    }
    case 'case':
      return printCase(node);
    case 'cast':
      return `${node.orNull ? 'TRY_CAST' : 'CAST'}(${print(node.operand)} AS ${printType(node.type)})`;
    case 'interval':
      return print(intervalConversion(node));
    case 'row':
      return `${node.items.length === 1 ? 'ROW' : ''}(${printList(node.items)})`;
    case 'list':
      return `main.list_value(${printList(node.items)})`;
    case 'subscript': {
      const ends = (node.slice ? [node.from, node.to] : [node.from]).map((end) => (end ? print(end) : ''));
      if (node.step) ends.splice(1, 1, ends[1] || '-', print(node.step));
      return `${node.operand.kind === 'unary' ? `(${print(node.operand)})` : print(node.operand)}[${ends.join(':')}]`;
    }
  }
}

/** `~` and `@` bind loosely, so they would take in the operator after them. */
const printOperand = (node: Expression): string =>
  node.kind === 'unary' && (node.op === '~' || node.op === '@') ? `(${printExpression(node)})` : printExpression(node);

function printMatch({ op, operand, pattern, escape, negated }: ExpressionOf<'match'>): string {
  if (op === 'similar to' && !escape) return negation(`regexp_full_match(${printList([operand, pattern])})`, negated);
  const [left, right] = [printExpression(operand), printExpression(pattern)];
  if (escape || op === 'similar to')
    return negation(`(${phrase(left, symbol(op), right, escape && `ESCAPE ${printExpression(escape)}`)})`, negated);
  return `(${left} ${negated ? '!' : ''}${{ like: '~~', ilike: '~~*', glob: '~~~' }[op]} ${right})`;
}

function printCase({ operand, branches, otherwise }: ExpressionOf<'case'>): string {
  const subject = operand && printExpression(operand);
  // Repeating a subject that holds another CASE would double the text at every level.
  const isRepeated = subject !== undefined && !subject.includes('CASE');
  const arms = branches.map(({ when, then }) => {
    const test = isRepeated ? `(${subject} = ${printOperand(when)})` : printExpression(when);
    return ` WHEN (${test}) THEN (${printExpression(then)})`;
  });
  return `CASE ${isRepeated ? '' : (subject ?? '')}${arms.join('')} ELSE ${otherwise ? printExpression(otherwise) : 'NULL'} END`;
}

function printStar({ table, exclude, replace, rename }: Star): string {
  const renaming = (expr: Expression, name: string): string => `${printExpression(expr)} AS ${quoteName(name)}`;
  return phrase(
    table ? `${quotePath(table)}.*` : '*',
    exclude && `EXCLUDE (${printList(exclude)})`,
    replace && `REPLACE (${replace.map(({ expr, name }) => renaming(expr, name.text)).join(', ')})`,
    rename && `RENAME (${rename.map(({ column, name }) => renaming(column, name.text)).join(', ')})`,
  );
}

function functionName({ name, args, over, qualified }: Call): string {
  if (name === 'count' && args.length === 0 && !over) return 'count_star';
  if (name === 'coalesce' || name === 'ifnull') return 'COALESCE';
  if (name === 'grouping' || name === 'grouping_id') return 'GROUPING';
  const isBare = name === 'some' || (over && (name === 'first' || name === 'last'));
  return (qualified ? 'main.' : '') + (isBare ? name : quoteName(name));
}

function printCall(node: Call): string {
  const order = printOrderBy(node.orderBy);
  const inside = phrase(
    node.distinct && 'DISTINCT',
    [
      ...node.args.map(printExpression),
      ...(node.named ?? []).map(({ name, value }) => `${quoteName(name.text)} := ${printExpression(value)}`),
    ].join(', '),
    !node.withinGroup && order,
    node.ignoreNulls && 'IGNORE NULLS',
  );
  return phrase(
    `${functionName(node)}(${inside})`,
    node.withinGroup && `WITHIN GROUP (${order})`,
    node.filter && `FILTER (WHERE ${printExpression(node.filter)})`,
    node.within && `WITHIN ${node.within === 'record' ? 'RECORD' : printExpression(node.within)}`,
    node.over && `OVER ${printWindow(node.over)}`,
  );
}

export function printOrderBy(orderings: readonly Ordering[] | undefined): string | undefined {
  const keys = orderings?.map(({ expr, direction, nulls }) =>
    phrase(printExpression(expr), direction?.toUpperCase(), nulls && `NULLS ${nulls.toUpperCase()}`),
  );
  return keys?.length ? `ORDER BY ${keys.join(', ')}` : undefined;
}

const printBound = (bound: WindowBound): string =>
  phrase('offset' in bound && printExpression(bound.offset), bound.kind.toUpperCase());

export function printWindow({ base, partitionBy, orderBy, frame }: WindowSpecification): string {
  const clauses = phrase(
    base && quoteName(base.text),
    partitionBy.length > 0 && `PARTITION BY ${printList(partitionBy)}`,
    printOrderBy(orderBy),
    frame && `${frame.unit.toUpperCase()} BETWEEN ${printBound(frame.start)} AND ${printBound(frame.end)}`,
    frame?.exclude && `EXCLUDE ${frame.exclude.toUpperCase()}`,
  );
  return `(${clauses})`;
}
