/** Small random changes to inputs that were valid. */
import type { Choices } from '../fuzz/choices';

/** Mostly one or two changes, so that the result gets past the first checks. */
function repeatedly<T>(choices: Choices, value: T, change: (value: T) => T): T {
  do value = change(value);
  while (choices.chance(35));
  return value;
}

/** `others` gives pieces to put in. */
export const mutatedList = <T>(choices: Choices, list: readonly T[], others: () => T[]): T[] =>
  repeatedly(choices, [...list], (items) => {
    const at = choices.below(items.length + 1);
    const length = 1 + choices.below(4);
    const spliced = (gone: number, added: T[]) => [...items.slice(0, at), ...added, ...items.slice(at + gone)];
    const run = items.slice(at, at + length);
    return choices.weighted(
      [8, () => spliced(1, others())],
      [4, () => spliced(0, others())],
      [3, () => spliced(length, [])],
      [2, () => spliced(0, run)],
      [2, () => spliced(1, items.slice(choices.below(items.length + 1)).slice(0, length))],
      [1, () => items.slice(0, at)],
      [1, () => spliced(0, new Array(items.length < 3000 ? choices.pick([40, 2000]) : 1).fill(run).flat())],
    );
  });

const NUMBERS = [
  '0',
  '-1',
  '1',
  '0.5',
  '256',
  '65536',
  '2147483648',
  '-2147483649',
  '9007199254740993',
  '1e308',
  '1e-320',
];
const MORE_NUMBERS = ['9223372036854775807', '-9223372036854775808', '9'.repeat(38), '9'.repeat(400), '1e999', '-0'];
export const EDGE_NUMBERS = [...NUMBERS, ...MORE_NUMBERS];

export const EDGE_TEXTS = [
  ...[
    '',
    ' ',
    '\0',
    '\n',
    '\\',
    '"',
    "'",
    '%',
    '(',
    '[',
    '{',
    '*',
    '$',
    '.',
    'é',
    '😀',
    '\ud800',
    'İ',
    'a'.repeat(3000),
  ],
  ...['__proto__', 'constructor', 'toString', 'null', 'NaN', 'infinity', '-infinity', '$.a[-1]', '%9999999s', '(a*)*b'],
  ...['0000-00-00', '9999-12-31 23:59:60', '294247-01-10', '-9999999-01-01', '2024-02-30T25:00Z', '9999999999 years'],
  ...['P9999999999Y', 'PT0S', '2013/2012', 'Asia/Nowhere', '+99:99', '[1, [2', '{"a": 1}', ...EDGE_NUMBERS],
];

export const mutatedText = (choices: Choices, text: string): string =>
  mutatedList(choices, text.match(/\w+|[^]/g) ?? [], () => [choices.pick(EDGE_TEXTS)]).join('');

export const mutatedBytes = (choices: Choices, bytes: Uint8Array, words: readonly string[]): Uint8Array =>
  Uint8Array.from(
    mutatedList(choices, [...bytes], () =>
      choices.chance(25)
        ? [choices.below(256)]
        : [...Buffer.from(choices.pick(choices.chance(30) ? EDGE_TEXTS : words))],
    ),
  );

const isTree = (value): value is object => typeof value === 'object' && value !== null;

export const partsOf = (value): unknown[] => [value, ...(isTree(value) ? Object.values(value).flatMap(partsOf) : [])];

/** Changes members anywhere in a JSON value. `donors` are values to put in their place. */
export function mutatedJson(choices: Choices, value: object, donors: readonly unknown[]): string {
  const copy = structuredClone(value);
  const depths = new Map<string, [string, string, string]>();
  repeatedly(choices, copy, () => {
    const parent = choices.pick(partsOf(copy).filter(isTree));
    const key = choices.pick(Object.keys(parent).length ? Object.keys(parent) : ['0']);
    const old = parent[key];
    const donor = (test) => structuredClone(choices.pick([...donors.filter(test), null]));
    const nested = () => {
      const mark = `nested ${depths.size}`;
      const [before, after] = JSON.stringify({ ...parent, [key]: '§' }).split('"§"');
      const count = before.length < 200 ? choices.pick([3, 60, 190, 5000]) : 2;
      depths.set(mark, [before.repeat(count), JSON.stringify(old ?? null), after.repeat(count)]);
      return mark;
    };
    parent[key] = choices.weighted(
      [5, () => donor((other) => typeof other === typeof old)],
      [2, () => donor(() => true)],
      [4, () => (typeof old === 'string' ? mutatedText(choices, old) : Number(choices.pick(EDGE_NUMBERS)))],
      [3, () => choices.pick(EDGE_TEXTS)],
      [2, () => choices.pick([undefined, null, true, [], {}, [[]], [null], { toString: 1 }])],
      [1, () => (Array.isArray(old) ? new Array(choices.pick([2, 30])).fill(old).flat().slice(0, 100) : [old])],
      [1, () => (isTree(old) ? { ...donor(isTree), ...old } : old)],
      [1, nested],
    );
    return copy;
  });
  let json = JSON.stringify(copy);
  for (const [mark, parts] of [...depths].reverse()) json = json.replace(`"${mark}"`, () => parts.join(''));
  return choices.chance(5) ? mutatedText(choices, json) : json;
}
