/** Aggregates over all the values of a group, or over how often each occurs. */
import { listType, mapType } from '../../core/nested';
import { BIGINT, DOUBLE, UBIGINT, type SqlType } from '../../core/types';
import { compareValues, type Value } from '../../core/values';
import type { AggregateOverload } from '../definition';
import { aggregate, takes } from '../entries';
import { tallies, type Tally } from '../lists/identity';
import { asText } from '../text/concatenation';
import { checkLength } from '../text/shaping';
import { checkedCount } from './top';

/** The result has the argument's type unless `returns` is given. */
const ofTallies = (compute: (counted: Tally[], total: number) => Value, returns?: SqlType): AggregateOverload => ({
  signature: ([value]) => value && takes([value.type], returns ?? value.type),
  collect: () => (values: Value[]) => compute(tallies(values), values.length),
});

const mode = (counted: Tally[]): Value =>
  counted.length ? counted.reduce((best, tally) => (tally.count > best.count ? tally : best)).value : null;

const entropy = (counted: Tally[], total: number): number =>
  counted.reduce((sum, { count }) => sum + (count / total) * Math.log2(total / count), 0);

const histogram: AggregateOverload = {
  signature: ([value]) => value && takes([value.type], mapType(value.type, UBIGINT)),
  collect: () => (values: Value[]) => {
    const counted = tallies(values).sort((a, b) => compareValues(a.value, b.value));
    return counted.length ? counted.map(({ value, count }) => [value, BigInt(count)]) : null;
  },
};

const mostFrequent: AggregateOverload = {
  signature: ([value]) => value && takes([value.type, BIGINT], listType(value.type)),
  collect: () => (values: Value[], counts: Value[]) => {
    if (values.length === 0) return null;
    const counted = tallies(values).sort((a, b) => b.count - a.count);
    return counted.slice(0, checkedCount(counts[0])).map(({ value }) => value);
  },
};

function join(texts: string[], separators?: string[]): string | null {
  if (texts.length === 0) return null;
  return texts.reduce((joined, text, i) => {
    checkLength('string_agg', joined.length + text.length);
    return joined + (separators?.[i] ?? ',') + text;
  });
}

const list: AggregateOverload = {
  signature: ([value]) => value && takes([value.type], listType(value.type)),
  takesNulls: [0],
  collect: () => (values: Value[]) => (values.length ? values : null),
};

export const collectedAggregates = [
  aggregate('list(value)', 'The values as a list, NULLs included.', [list], { aliases: ['array_agg'], ordered: true }),
  aggregate(
    'string_agg(value[, separator])',
    'Joins the text of the values, with commas unless a separator is given.',
    [{ signature: asText(1, 2), collect: () => join }],
    { aliases: ['group_concat', 'listagg'], ordered: true },
  ),
  aggregate('mode(x)', 'The most frequent value; among equals, the first.', [ofTallies(mode)], { ordered: true }),
  aggregate('approx_top_k(x, k)', 'A list of the k most frequent values.', [mostFrequent]),
  aggregate('histogram(x)', 'A map from each value, in order, to how often it occurs.', [histogram]),
  aggregate('entropy(x)', "The entropy of the values' distribution, in bits.", [ofTallies(entropy, DOUBLE)]),
];
