import { typeName } from '../core/types';
import { toInteger, type Value } from '../core/values';
import type { Expr } from './expression';

const known = new WeakMap<Expr, string>();

function valueKey(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(valueKey).join(';')}]`;
  if (typeof value === 'string') return JSON.stringify(value);
  if (value === null || typeof value !== 'object' || value instanceof Uint8Array)
    return Object.is(value, -0) ? '-0' : String(value);
  return String(toInteger(value));
}

function head(expr: Expr): string {
  switch (expr.kind) {
    case 'column':
      return `#${expr.id}`;
    case 'literal':
      return `${valueKey(expr.value)}:${typeName(expr.type)}`;
    case 'call':
      return `${expr.name}/${expr.overload}`;
    case 'cast':
      return `${expr.orNull ? 'try' : 'cast'}:${typeName(expr.type)}`;
    case 'compare':
      return expr.op;
    case 'in':
      return `in[${expr.values.map(valueKey).join(';')}]`;
    case 'parameter':
      return `$${expr.lambda}.${expr.position}`;
    case 'lambda':
      return `lambda${expr.id}`;
    case 'nested':
      if (expr.op === 'field') return `.${expr.index}`;
      if (expr.op === 'summary') return `summary ${expr.name}/${expr.overload} ${expr.depth} ${expr.distinct}`;
      return expr.op === 'build' || expr.op === 'transform' ? `${expr.op}:${typeName(expr.type)}` : expr.op;
    default:
      return expr.kind;
  }
}

/** Text that is equal for two expressions exactly when they have the same structure. */
export function fingerprint(expr: Expr): string {
  let text = known.get(expr);
  if (text === undefined) {
    text = expr.args.length ? `${head(expr)}(${expr.args.map(fingerprint).join()})` : head(expr);
    known.set(expr, text);
  }
  return text;
}
