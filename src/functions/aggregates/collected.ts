/** Aggregates over all the values of a group, or over how often each occurs. */
import { formatHex } from '../../core/format';
import { BIGINT, DOUBLE, type SqlType } from '../../core/types';
import { intervalMicros, type Value } from '../../core/values';
import type { AggregateOverload } from '../definition';
import { aggregate, takes } from '../entries';
import { asText } from '../text/concatenation';
import { checkLength } from '../text/shaping';

interface Tally {
  readonly value: Value;
  count: number;
}

/** The same for equal values of one type. */
function keyOf(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Uint8Array) return formatHex(value);
  if ('micros' in value) return intervalMicros(value);
  return JSON.stringify(value.map((item) => (item === null ? null : String(keyOf(item)))));
}

/** In the order in which the values first occur. */
function tallies(values: readonly Value[]): Tally[] {
  const byKey = new Map<Value, Tally>();
  for (const value of values) {
    const key = keyOf(value);
    const tally = byKey.get(key);
    if (tally) tally.count++;
    else byKey.set(key, { value, count: 1 });
  }
  return [...byKey.values()];
}

/** The result has the argument's type unless `returns` is given. */
const ofTallies = (compute: (counted: Tally[], total: number) => Value, returns?: SqlType): AggregateOverload => ({
  signature: ([value]) => value && takes([value.type], returns ?? value.type),
  collect: () => (values: Value[]) => compute(tallies(values), values.length),
});

const mode = (counted: Tally[]): Value =>
  counted.length ? counted.reduce((best, tally) => (tally.count > best.count ? tally : best)).value : null;

const entropy = (counted: Tally[], total: number): number =>
  counted.reduce((sum, { count }) => sum + (count / total) * Math.log2(total / count), 0);

function join(texts: string[], separators?: string[]): string | null {
  if (texts.length === 0) return null;
  return texts.reduce((joined, text, i) => {
    checkLength('string_agg', joined.length + text.length);
    return joined + (separators?.[i] ?? ',') + text;
  });
}

export const collectedAggregates = [
  aggregate(
    'string_agg(value[, separator])',
    'Joins the text of the values, with commas unless a separator is given.',
    [{ signature: asText(1, 2), collect: () => join }],
    { aliases: ['group_concat', 'listagg'], ordered: true },
  ),
  aggregate('mode(x)', 'The most frequent value; among equals, the first.', [ofTallies(mode)], { ordered: true }),
  aggregate('entropy(x)', "The entropy of the values' distribution, in bits.", [ofTallies(entropy, DOUBLE)]),
  aggregate(
    'approx_count_distinct(x)',
    'The number of different values. It may be approximate.',
    [ofTallies((counted) => BigInt(counted.length), BIGINT)],
    { ignoresDuplicates: true },
  ),
];
