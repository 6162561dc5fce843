/** How alike two texts are. As in DuckDB, these compare bytes, so a character beyond ASCII counts as several. */
import { BIGINT, DOUBLE, VARCHAR } from '../../core/types';
import { encodeText } from '../../core/utf8';
import type { ScalarOverload } from '../definition';
import { hosted, refuse, scalar, takes, takesUpTo } from '../entries';

type Measure = (a: Uint8Array, b: Uint8Array) => number;

/** Most of these take time in proportion to the product of the lengths, and a call cannot be cancelled. */
const MOST_PAIRS = 2 ** 26;

function measure(compute: Measure, a: string, b: string): number {
  const [x, y] = [encodeText(a), encodeText(b)];
  if (x.length * y.length > MOST_PAIRS) refuse(`Texts of ${x.length} and ${y.length} bytes are too long to compare.`);
  return compute(x, y);
}

const levenshtein: Measure = (a, b) => {
  const row = Uint32Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    let diagonal = row[0]++;
    for (let j = 0; j < b.length; j++) {
      const best = Math.min(diagonal + Number(a[i] !== b[j]), row[j] + 1, row[j + 1] + 1);
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row[b.length];
};

/** By Lowrance and Wagner's method, which also allows edits between the two that are swapped. */
const damerauLevenshtein: Measure = (a, b) => {
  const width = b.length + 1;
  const costs = new Uint32Array((a.length + 1) * width).map((_, at) => Math.floor(at / width) + (at % width));
  const lastRowOf = new Uint32Array(256);
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1, lastColumn = 0; j <= b.length; j++) {
      const [at, lastRow, isSame] = [i * width + j, lastRowOf[b[j - 1]], a[i - 1] === b[j - 1]];
      const swap =
        lastRow && lastColumn
          ? costs[(lastRow - 1) * width + lastColumn - 1] + i - lastRow + j - lastColumn - 1
          : Infinity;
      costs[at] = Math.min(costs[at - width - 1] + Number(!isSame), costs[at - 1] + 1, costs[at - width] + 1, swap);
      if (isSame) lastColumn = j;
    }
    lastRowOf[a[i - 1]] = i;
  }
  return costs[costs.length - 1];
};

const hamming: Measure = (a, b) => {
  if (a.length !== b.length || a.length === 0) refuse('hamming needs two texts of the same length, above zero.');
  return a.reduce((total, byte, i) => total + Number(byte !== b[i]), 0);
};

const jaccard: Measure = (a, b) => {
  if (a.length === 0 || b.length === 0) refuse('jaccard needs two texts that are not empty.');
  const either = new Set([...a, ...b]).size;
  return (new Set(a).size + new Set(b).size - either) / either;
};

const jaro: Measure = (a, b) => {
  const reach = Math.max(0, (Math.max(a.length, b.length) >> 1) - 1);
  const isTaken = new Uint8Array(a.length);
  const inB = b.filter((byte, j) => {
    for (let i = Math.max(0, j - reach); i <= Math.min(a.length - 1, j + reach); i++)
      if (!isTaken[i] && a[i] === byte) return (isTaken[i] = 1);
    return false;
  });
  const common = inB.length;
  if (common === 0) return 0;
  const swaps = hamming(
    a.filter((_, i) => isTaken[i]),
    inB,
  );
  return (common / a.length + common / b.length + (common - (swaps >> 1)) / common) / 3;
};

const jaroWinkler: Measure = (a, b) => {
  const similarity = jaro(a, b);
  let prefix = 0;
  while (prefix < Math.min(4, a.length) && a[prefix] === b[prefix]) prefix++;
  return similarity > 0.7 ? similarity + prefix * 0.1 * (1 - similarity) : similarity;
};

const distance = (compute: Measure): ScalarOverload =>
  hosted(takes([VARCHAR, VARCHAR], BIGINT), (a: string, b: string) => BigInt(measure(compute, a, b)));

const score = (compute: Measure): ScalarOverload =>
  hosted(takesUpTo(2, [VARCHAR, VARCHAR, DOUBLE], DOUBLE), (a: string, b: string, cutoff: number = 0) => {
    const result = measure(compute, a, b);
    return result < cutoff ? 0 : result;
  });

export const similarityFunctions = [
  scalar(
    'levenshtein(a, b)',
    'The fewest insertions, deletions and substitutions that turn one text into the other.',
    [distance(levenshtein)],
    { aliases: ['editdist3'] },
  ),
  scalar('damerau_levenshtein(a, b)', 'As `levenshtein`, where swapping neighbours is one edit.', [
    distance(damerauLevenshtein),
  ]),
  scalar('hamming(a, b)', 'The number of places at which texts of one length differ.', [distance(hamming)], {
    aliases: ['mismatches'],
  }),
  scalar('jaccard(a, b)', 'The share of their characters that both texts use.', [score(jaccard)]),
  scalar('jaro_similarity(a, b[, cutoff])', 'The Jaro similarity, from 0 to 1; 0 below the cutoff.', [score(jaro)]),
  scalar('jaro_winkler_similarity(a, b[, cutoff])', 'As `jaro_similarity`, favouring a common start.', [
    score(jaroWinkler),
  ]),
];
