/**
 * Expressions in Trino's SQL. This is a list of what Trino computes just as we do, and everything else gives nothing,
 * which keeps it in the tab. Each result may stand as an operand.
 */
import { formatValue } from '../../../core/format';
import {
  decimalType,
  isExact,
  MAX_PRECISION,
  sameType,
  typeName,
  VARCHAR,
  type DecimalType,
  type SqlType,
} from '../../../core/types';
import type { Value } from '../../../core/values';
import type { ColumnId, Expr, ExprOf } from '../../../plan/expression';
import type { AggregateCall, SortKey } from '../../../plan/logical';

export type Columns = ReadonlyMap<ColumnId, string>;
type Sql = string | undefined;

const LONGEST_LIST = 10_000;
const DIGITS = { 8: 3, 16: 5, 32: 10, 64: 19, 128: MAX_PRECISION };
const DATE_PARTS = ['year', 'quarter', 'month', 'day'];

/** Whether both engines compare a type's values alike. To Trino a NaN equals nothing, and to us it is the greatest. */
const isComparable = (type: SqlType): boolean =>
  ['boolean', 'decimal', 'date', 'timestamp', 'timestamptz'].includes(type.kind) ||
  (type.kind === 'varchar' && !type.isJson) ||
  (type.kind === 'integer' && type.signed);

const isHuge = (type: SqlType): boolean => type.kind === 'integer' && type.bits === 128;
/** Its calendar fields depend on no time zone. */
const isLocalTime = ({ kind }: SqlType): boolean => kind === 'date' || kind === 'timestamp';

function spellType(type: SqlType): Sql {
  if (isHuge(type)) return 'DECIMAL(38,0)';
  if (!isComparable(type) && type.kind !== 'double') return undefined;
  return typeName(type).replace('TIMESTAMP', 'TIMESTAMP(6)');
}

function spellValue(value: Value, type: SqlType): Sql {
  const name = spellType(type);
  if (!name) return undefined;
  if (value === null) return `CAST(NULL AS ${name})`;
  const text = formatValue(value, type);
  switch (type.kind) {
    case 'boolean':
      return text;
    case 'varchar':
      return `'${text.replaceAll("'", "''")}'`;
    case 'double':
      return Number.isFinite(value) ? `DOUBLE '${text}'` : undefined;
    case 'integer':
    case 'decimal':
      if (isHuge(type) && text.length > MAX_PRECISION) return undefined;
      return name.startsWith('DECIMAL') ? `CAST(DECIMAL '${text}' AS ${name})` : `${name} '${text}'`;
    default:
      // Infinities, and years before 1 or after 9999, are spelled differently or not at all.
      if (!/^\d{4}-[-\d :.]+(\+00)?$/.test(text)) return undefined;
      return `${type.kind === 'date' ? 'DATE' : 'TIMESTAMP'} '${text.replace(/\+00$/, ' UTC')}'`;
  }
}

const asDecimal = (type: SqlType): DecimalType | undefined =>
  type.kind === 'decimal' ? type : type.kind === 'integer' ? decimalType(DIGITS[type.bits], 0) : undefined;

/** Casts that neither round nor fail, and those whose rounding the engines share. */
function isSafeCast(from: SqlType, to: SqlType): boolean {
  if (isLocalTime(from)) return isLocalTime(to);
  if (to.kind === 'double') return from.kind === 'float' || (from.kind === 'integer' && !isHuge(from));
  if (from.kind === 'integer' && to.kind === 'integer') return to.bits >= from.bits;
  const digits = asDecimal(from);
  if (!digits || to.kind !== 'decimal') return false;
  return to.scale >= digits.scale && to.precision - to.scale >= digits.precision - digits.scale;
}

/** Both engines fail where an exact result overflows its type. Past 38 digits, some releases of Trino round. */
function spellArithmetic({ name, type, args }: ExprOf<'call'>, [a, b]: readonly string[]): Sql {
  if (args.length !== 2) return undefined;
  const sql = `(${a} ${name} ${b})`;
  const [left, right] = args.map((arg) => arg.type);
  const isUniform = sameType(left, type) && sameType(right, type);
  if (type.kind === 'double') return isUniform ? sql : undefined;
  if (name === '/') return undefined;
  if (type.kind === 'integer') return isUniform && type.signed && !isHuge(type) ? sql : undefined;
  if (type.kind !== 'decimal' || left.kind !== 'decimal' || right.kind !== 'decimal') return undefined;
  const scale = name === '*' ? left.scale + right.scale : Math.max(left.scale, right.scale);
  const wholes = [left.precision - left.scale, right.precision - right.scale];
  const precision = scale + (name === '*' ? wholes[0] + wholes[1] : Math.max(...wholes) + 1);
  return precision <= MAX_PRECISION && scale === type.scale ? `CAST(${sql} AS ${typeName(type)})` : undefined;
}

/**
 * Trino 434 misses some text between two `%`, such as '%paya%' in 'papaya' (trinodb/trino#20089), so that is sought by a
 * regular expression. The first place where it is found is as good as any, which spares all backtracking.
 */
function spellLike([text, quoted]: readonly string[], pattern: string): string {
  if (!/%[^%]+%/.test(pattern)) return `(${text} LIKE ${quoted})`;
  const [first, ...others] = pattern
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replaceAll('_', '.')
    .split(/%+/);
  const last = others.pop();
  const regexp = `(?s)\\A${first}${others.map((part) => `(?>.*?${part})`).join('')}${last ? `.*${last}\\z` : ''}`;
  return `regexp_like(${text}, ${spellValue(regexp, VARCHAR)})`;
}

function spellCall(call: ExprOf<'call'>, operands: readonly string[]): Sql {
  const { name, args, type } = call;
  const constants = args.map((arg) => (arg.kind === 'literal' ? arg.value : undefined));
  switch (name) {
    case '+':
    case '-':
    case '*':
    case '/':
      return spellArithmetic(call, operands);
    case 'like':
      // Without ESCAPE, a backslash is plain in both.
      return args.length === 2 && typeof constants[1] === 'string' ? spellLike(operands, constants[1]) : undefined;
    case 'date_part':
    case 'date_trunc': {
      const part = DATE_PARTS.find((known) => known === constants[0]);
      if (!part || args.length !== 2 || !isLocalTime(args[1].type)) return undefined;
      const sql = name === 'date_part' ? `${part}(${operands[1]})` : `date_trunc('${part}', ${operands[1]})`;
      return spellType(type) && `CAST(${sql} AS ${spellType(type)})`;
    }
    default:
      return undefined;
  }
}

function spellComparison({ op, args: [left, right] }: ExprOf<'compare'>, [a, b]: readonly string[]): Sql {
  const operator = op === 'is' ? 'IS NOT DISTINCT FROM' : op === 'is not' ? 'IS DISTINCT FROM' : op;
  if (isComparable(left.type)) return `(${a} ${operator} ${b})`;
  if (left.type.kind !== 'double' || right.kind !== 'literal' || right.value === null || operator !== op)
    return undefined;
  // The bound is finite. A NaN lies above it, which Trino must be told.
  return op === '>' || op === '>=' ? `(${a} ${op} ${b} OR is_nan(${a}))` : `(${a} ${op} ${b})`;
}

/** All of some parts, or nothing where one is missing. */
export const allOf = (parts: readonly Sql[]): readonly string[] | undefined =>
  parts.every((part) => part !== undefined) ? parts : undefined;

export function spell(expr: Expr, columns: Columns): Sql {
  if (expr.kind === 'column') return columns.get(expr.id);
  if (expr.kind === 'literal') return spellValue(expr.value, expr.type);
  const operands = allOf(expr.args.map((arg) => spell(arg, columns)));
  const type = spellType(expr.type);
  if (!operands || !type) return undefined;
  const [first] = operands;
  switch (expr.kind) {
    case 'call':
      return spellCall(expr, operands);
    case 'cast':
      return isSafeCast(expr.args[0].type, expr.type) ? `CAST(${first} AS ${type})` : undefined;
    case 'compare':
      return spellComparison(expr, operands);
    case 'in': {
      const [{ type: listed }] = expr.args;
      if (!isComparable(listed) || expr.values.length > LONGEST_LIST) return undefined;
      const values = allOf(expr.values.map((value) => spellValue(value, listed)));
      return values?.length ? `(${first} IN (${values.join(', ')}))` : undefined;
    }
    case 'and':
    case 'or':
      return `(${operands.join(` ${expr.kind.toUpperCase()} `)})`;
    case 'not':
      return `(NOT ${first})`;
    case 'isNull':
      return `(${first} IS NULL)`;
    case 'case': {
      const words = operands.map((sql, i) => `${i === operands.length - 1 ? 'ELSE' : i % 2 ? 'THEN' : 'WHEN'} ${sql}`);
      return operands.length > 1 ? `CASE ${words.join(' ')} END` : first;
    }
    case 'coalesce':
      return operands.length > 1 ? `coalesce(${operands.join(', ')})` : first;
    default:
      return undefined;
  }
}

/** What to group by. Adding zero makes one value of the two zeros, and Trino too puts all NaNs in one group. */
export function spellKey(expr: Expr, columns: Columns): Sql {
  const sql = spell(expr, columns);
  if (expr.type.kind === 'double') return sql && `(${sql} + DOUBLE '0')`;
  return isComparable(expr.type) ? sql : undefined;
}

export function spellSortKey({ expr, descending, nullsFirst }: SortKey, columns: Columns): Sql {
  const key = spellKey(expr, columns);
  const order = `${descending ? 'DESC' : 'ASC'} NULLS ${nullsFirst ? 'FIRST' : 'LAST'}`;
  return key && (expr.type.kind === 'double' ? `is_nan(${key}) ${order}, ${key} ${order}` : `${key} ${order}`);
}

/** An average comes here as a sum and a count, which the tab divides. */
export function spellAggregate({ name, args, distinct, filter, orderBy }: AggregateCall, columns: Columns): Sql {
  const operands = allOf(args.map((arg) => (distinct ? spellKey : spell)(arg, columns)));
  const condition = filter && spell(filter, columns);
  if (!operands || args.length > 1 || orderBy.length > 0 || (filter && !condition)) return undefined;
  const of = (aggregate: string, operand: string): string =>
    `${aggregate}(${distinct ? 'DISTINCT ' : ''}${operand})${condition ? ` FILTER (WHERE ${condition})` : ''}`;
  if (name === 'count') return of(name, operands[0] ?? '*');
  if (args.length === 0) return undefined;
  const [[x], [{ type }]] = [operands, args];
  switch (name) {
    case 'sum':
      // Trino's sum of integers has only 64 bits.
      if (type.kind === 'integer') return of(name, `CAST(${x} AS DECIMAL(38,0))`);
      return isExact(type) || type.kind === 'double' ? of(name, x) : undefined;
    case 'min':
    case 'max':
    case 'bool_and':
    case 'bool_or':
      if (type.kind !== 'double') return isComparable(type) ? of(name, x) : undefined;
      // Trino passes over a NaN while there is any other value.
      return name === 'min' ? of(name, x) : `IF(${of('bool_or', `is_nan(${x})`)}, nan(), ${of(name, x)})`;
    default:
      return undefined;
  }
}
