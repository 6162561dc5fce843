import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEngine } from '../../harness/engine';

let db;
beforeAll(async () => void (db = await openEngine({ workers: 1 })));
afterAll(() => db.close());

const CALLS = [
  'regexp_matches(t, @)',
  'regexp_full_match(t, @)',
  'regexp_extract(t, @)',
  "regexp_extract(t, @, 1, 'i')",
  'regexp_extract(t, @, 2)',
  String.raw`regexp_replace(t, @, '<\0>', 'gs')`,
  String.raw`regexp_replace(t, @, '\1é')`,
];

/** A constant pattern runs as an automaton, and one from a column in RE2. */
async function compare(pattern: string, texts: string[]) {
  const ask = (source) =>
    db.rows(
      `SELECT ${CALLS.map((call, i) => `${call.replace('@', () => source)} AS c${i}`)} FROM (SELECT unnest($1) AS t, unnest($2) AS p)`,
      {
        params: [texts, texts.map(() => pattern)],
      },
    );
  expect(await ask(`'${pattern}'`), pattern).toEqual(await ask('p'));
}

const { pattern } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...String.raw`a a b b 1 é 😀 . \d \w \s \W [ab] [^a] \pL k \b \B ^ $ (?m:^) (?m:$)`.split(' ')),
    tie('pattern').map((inner) => `(${inner})`),
  ),
  term: fc
    .tuple(tie('atom'), fc.constantFrom('', '', '', '*', '+', '?', '*?', '+?', '{1,2}'))
    .map((parts) => parts.join('')),
  pattern: fc
    .array(fc.array(tie('term'), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
    .map((choices) => choices.map((terms) => terms.join('')).join('|')),
}));

test('an automaton finds what RE2 does', async () => {
  const text = fc.array(fc.constantFrom(...'aaabB1 \néÉ😀K\u212a'), { maxLength: 8 }).map((list) => list.join(''));
  const texts = fc.sample(text, { seed: 1, numRuns: 40 });
  for (const source of fc.sample(pattern, { seed: 2, numRuns: Number(process.env.PATTERNS ?? 80) }))
    await compare(source as string, texts);
}, 60_000);

test('a pattern with too many states or classes still matches', async () => {
  const bits = fc.sample(fc.array(fc.constantFrom('a', 'b'), { minLength: 150, maxLength: 200 }), {
    seed: 3,
    numRuns: 40,
  });
  await compare(
    '(a[ab]{14})(bbbb)$',
    bits.map((list) => list.join('')),
  );
  const letters = Array.from({ length: 150 }, (_, i) => String.fromCodePoint(0x4e00 + i));
  await compare(
    `(${letters.map((letter) => letter + letter).join('|')})`,
    letters.map((letter, i) => letter.repeat(1 + (i % 2))),
  );
});

test('long texts and results match too', async () => {
  await compare('(a+)(b?)', ['a', 'ab'.repeat(3000), `${'x'.repeat(1_100_000)}ab`]);
}, 30_000);

test('text without a character that every match has is passed over, wherever that would stand', async () => {
  const texts = [0, 1, 15, 16, 31, 32, 33, 64, 70].flatMap((at) => [`${'k'.repeat(at)}:1:`, 'k'.repeat(at)]);
  for (const source of ['^(k+):(1)', '(k)(:|1)', '(:)?(k)', '(:1|1:)()']) await compare(source, texts);
});
