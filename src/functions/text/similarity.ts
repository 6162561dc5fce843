/** How alike two texts are. As in DuckDB, these compare bytes, so a character beyond ASCII counts as several. */
import { BIGINT, DOUBLE, VARCHAR } from '../../core/types';
import type { ScalarOverload } from '../definition';
import { hosted, refuse, scalar, takes, takesUpTo } from '../entries';

type Measure = (a: Uint8Array, b: Uint8Array) => number;

/** Most of these take time in proportion to the product of the lengths, and a call cannot be cancelled. */
const MOST_PAIRS = 2 ** 26;

/** Kept from call to call, since making a typed array takes longer than comparing two words. */
const room = new Uint32Array(1024);

/** The first `count` are zero, and last until the next call. */
const cells = (count: number): Uint32Array => (count > room.length ? new Uint32Array(count) : room.fill(0, 0, count));

const levenshtein: Measure = (a, b) => {
  const row = cells(b.length + 1);
  for (let j = 0; j <= b.length; j++) row[j] = j;
  for (let i = 0; i < a.length; i++) {
    let diagonal = row[0]++;
    for (let j = 0; j < b.length; j++) {
      const best = Math.min(diagonal + (a[i] === b[j] ? 0 : 1), row[j] + 1, row[j + 1] + 1);
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row[b.length];
};

/** By Lowrance and Wagner's method, which also allows edits between the two that are swapped. */
const damerauLevenshtein: Measure = (a, b) => {
  const width = b.length + 1;
  const size = (a.length + 1) * width;
  // After the costs comes the last row of each byte.
  const costs = cells(size + 256);
  for (let j = 0; j < width; j++) costs[j] = j;
  for (let i = 1; i <= a.length; i++) {
    costs[i * width] = i;
    for (let j = 1, lastColumn = 0; j <= b.length; j++) {
      const [at, lastRow, isSame] = [i * width + j, costs[size + b[j - 1]], a[i - 1] === b[j - 1]];
      const swap =
        lastRow && lastColumn ? costs[(lastRow - 1) * width + lastColumn - 1] + i - lastRow + j - lastColumn - 1 : size;
      costs[at] = Math.min(costs[at - width - 1] + (isSame ? 0 : 1), costs[at - 1] + 1, costs[at - width] + 1, swap);
      if (isSame) lastColumn = j;
    }
    costs[size + a[i - 1]] = i;
  }
  return costs[size - 1];
};

const hamming: Measure = (a, b) => {
  if (a.length !== b.length || a.length === 0) refuse('hamming needs two texts of the same length, above zero.');
  let total = 0;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) total++;
  return total;
};

const jaccard: Measure = (a, b) => {
  if (a.length === 0 || b.length === 0) refuse('jaccard needs two texts that are not empty.');
  const [IN_A, IN_B, seen] = [1, 2, cells(256)];
  let [either, both] = [0, 0];
  for (let i = 0; i < a.length; i++) {
    if (seen[a[i]] === 0) either++;
    seen[a[i]] = IN_A;
  }
  for (let j = 0; j < b.length; j++) {
    if (seen[b[j]] === 0) either++;
    if (seen[b[j]] === IN_A) both++;
    seen[b[j]] = IN_B;
  }
  return both / either;
};

const jaro: Measure = (a, b) => {
  const reach = Math.max(0, (Math.max(a.length, b.length) >> 1) - 1);
  // After a flag for each byte of `a` come the bytes of `b` that have found one.
  const taken = cells(a.length + b.length);
  let [common, swaps] = [0, 0];
  for (let j = 0; j < b.length; j++) {
    const end = Math.min(a.length, j + reach + 1);
    let i = Math.max(0, j - reach);
    while (i < end && (taken[i] || a[i] !== b[j])) i++;
    if (i >= end) continue;
    taken[i] = 1;
    taken[a.length + common++] = b[j];
  }
  if (common === 0) return 0;
  for (let i = 0, next = a.length; i < a.length; i++) if (taken[i] && a[i] !== taken[next++]) swaps++;
  return (common / a.length + common / b.length + (common - (swaps >> 1)) / common) / 3;
};

const jaroWinkler: Measure = (a, b) => {
  const similarity = jaro(a, b);
  let prefix = 0;
  while (prefix < Math.min(4, a.length) && a[prefix] === b[prefix]) prefix++;
  return similarity > 0.7 ? similarity + prefix * 0.1 * (1 - similarity) : similarity;
};

function measure(compute: Measure, a: Uint8Array, b: Uint8Array): number {
  if (a.length * b.length > MOST_PAIRS) refuse(`Texts of ${a.length} and ${b.length} bytes are too long to compare.`);
  return compute(a, b);
}

const distance = (compute: Measure): ScalarOverload =>
  hosted(takes([VARCHAR, VARCHAR], BIGINT), (a, b) => BigInt(measure(compute, a, b)), { rawTexts: 2 });

const score = (compute: Measure): ScalarOverload =>
  hosted(
    takesUpTo(2, [VARCHAR, VARCHAR, DOUBLE], DOUBLE),
    (a, b, cutoff: number = 0) => {
      const result = measure(compute, a, b);
      return result < cutoff ? 0 : result;
    },
    { rawTexts: 2 },
  );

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
