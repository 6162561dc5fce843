import type { Memory } from '../../codegen/memory';
import { compareValues, toInteger, type Value } from '../../core/values';
import { encodeText } from '../../core/utf8';
import { rememberLast } from '../../functions/entries';
import type { ColumnId, Comparison, Expr } from '../../plan/expression';
import type { LoadedStripe } from './cache';
import type { CodedEncoding } from './column';

/** `column op value`, for a value that is not NULL. */
export interface Bound {
  readonly op: Extract<Comparison, '=' | '<' | '<=' | '>' | '>='>;
  readonly value: Value;
}

/** The condition as a bound on a column, if it is one. An interval's stored integer is not in its order. */
export function asBound(condition: Expr): (Bound & { id: ColumnId }) | undefined {
  if (condition.kind !== 'compare') return undefined;
  const {
    op,
    args: [column, constant],
  } = condition;
  if (op === '<>' || op === 'is' || op === 'is not' || column.kind !== 'column' || column.type.kind === 'interval')
    return undefined;
  return constant.kind === 'literal' && constant.value !== null
    ? { id: column.id, op, value: constant.value }
    : undefined;
}

const bytesOfText = rememberLast(encodeText);

/** How many codes stand for something below `value`, or with `orEqual`, not above it. */
function rank(
  memory: Memory,
  { address }: LoadedStripe,
  encoding: CodedEncoding,
  value: Value,
  orEqual: boolean,
): number {
  if (encoding.kind === 'packed') {
    const distance = toInteger(value) - encoding.base + (orEqual ? 1n : 0n);
    return distance <= 0n ? 0 : Math.min(encoding.codeCount, Number((distance + encoding.step - 1n) / encoding.step));
  }
  const offsets = memory.words(address + encoding.offsetsAt, encoding.codeCount + 1);
  const text = memory.bytes.subarray(address + encoding.bytesAt);
  const wanted = typeof value === 'string' ? bytesOfText(value) : value;
  let [low, high] = [0, encoding.codeCount];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const order = compareValues(text.subarray(offsets[middle], offsets[middle + 1]), wanted);
    if (order < 0 || (orEqual && order === 0)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The codes that meet every bound: from the first, up to but without the second. */
export function codesWithin(
  memory: Memory,
  stripe: LoadedStripe,
  encoding: CodedEncoding,
  bounds: readonly Bound[],
): [number, number] {
  let [from, to] = [0, encoding.codeCount];
  for (const { op, value } of bounds) {
    if (op !== '<' && op !== '<=') from = Math.max(from, rank(memory, stripe, encoding, value, op === '>'));
    if (op !== '>' && op !== '>=') to = Math.min(to, rank(memory, stripe, encoding, value, op !== '<'));
  }
  return [from, to];
}

/** Whether some value from `min` to `max` may meet the bound. */
export function mayMeet(min: Value, max: Value, { op, value }: Bound): boolean {
  const [below, above] = [compareValues(min, value), compareValues(max, value)];
  return { '=': below <= 0 && above >= 0, '<': below < 0, '<=': below <= 0, '>': above > 0, '>=': above >= 0 }[op];
}
