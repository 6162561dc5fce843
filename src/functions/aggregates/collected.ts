/** Aggregates over all the values of a group, or over how often each occurs. */
import { listType, mapType } from '../../core/nested';
import { BIGINT, DOUBLE, UBIGINT } from '../../core/types';
import type { Value } from '../../core/values';
import type { Work } from '../../core/work';
import type { AggregateOverload } from '../definition';
import { aggregate, takes, type Rule } from '../entries';
import { asText } from '../text/concatenation';
import type { Column } from './column';
import { bestRows } from './top';

const collecting = (signature: Rule, collect: (...columns: Column<never>[]) => Work<Value>): AggregateOverload => ({
  signature,
  collect: () => collect,
});

function* mode(column: Column): Work<Value> {
  const { values, counts } = yield* column.tallies();
  let [best, most] = [0, 0];
  yield* counts.each((count, i) => count > most && ([best, most] = [i, count]));
  return most ? values.at(best) : null;
}

function* entropy(column: Column): Work<Value> {
  const { counts } = yield* column.tallies();
  let sum = 0;
  yield* counts.each((count) => (sum += (count / column.length) * Math.log2(column.length / count)));
  return sum;
}

function* histogram(column: Column): Work<Value> {
  if (column.length === 0) return null;
  const { values, counts } = yield* column.tallies();
  return (yield* bestRows(values, values.length, 1)).map((i) => [values.at(i), BigInt(counts.at(i))]);
}

function* mostFrequent(column: Column, wanted: Column): Work<Value> {
  if (column.length === 0) return null;
  const { values, counts } = yield* column.tallies();
  return (yield* bestRows(counts, wanted.at(0), -1)).map((i) => values.at(i));
}

const list: AggregateOverload = {
  signature: ([value]) => value && takes([value.type], listType(value.type)),
  takesNulls: [0],
  collect: () => (values: Column) => values.listed(),
};

export const collectedAggregates = [
  aggregate('list(value)', 'The values as a list, NULLs included.', [list], { aliases: ['array_agg'], ordered: true }),
  aggregate(
    'string_agg(value[, separator])',
    'Joins the text of the values, with commas unless a separator is given.',
    [collecting(asText(1, 2), (texts, separators?) => texts.joined(separators))],
    { aliases: ['group_concat', 'listagg'], ordered: true },
  ),
  aggregate(
    'mode(x)',
    'The most frequent value; among equals, the first.',
    [collecting(([value]) => value && takes([value.type], value.type), mode)],
    { ordered: true },
  ),
  aggregate('approx_top_k(x, k)', 'A list of the k most frequent values.', [
    collecting(([value]) => value && takes([value.type, BIGINT], listType(value.type)), mostFrequent),
  ]),
  aggregate('histogram(x)', 'A map from each value, in order, to how often it occurs.', [
    collecting(([value]) => value && takes([value.type], mapType(value.type, UBIGINT)), histogram),
  ]),
  aggregate('entropy(x)', "The entropy of the values' distribution, in bits.", [
    collecting(([value]) => value && takes([value.type], DOUBLE), entropy),
  ]),
];
