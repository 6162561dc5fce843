import fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test, vi } from 'vitest';
import { quickened } from '../../../src/functions/text/native-regexp';
import type { Pattern } from '../../../src/functions/text/patterns';

const pieces =
  String.raw`a b é 😀 . \. \d \w \s \S \W \b ^ $ | ( ) (?: [ab] [^a\s] [\w-.] [a\-c] * + ? *? {2} {1,2} : \\ - \n`.split(
    ' ',
  );
const characters = [...'ab.1 \n\r\v\u00a0é😀:-\\'];

function outcome(pattern: Pattern, text: string) {
  const matches = [];
  for (const matcher = pattern.matcher(text); matcher.find();) {
    const groups = Array.from({ length: pattern.groupCount() + 1 }, (_, group) => matcher.group(group));
    matches.push([matcher.start(), matcher.end(), groups]);
  }
  return [pattern.test(text), pattern.testExact(text), matches];
}

test('a pattern that JavaScript runs means what it does in RE2', () => {
  const joined = (parts: string[], maxLength: number) =>
    fc.array(fc.constantFrom(...parts), { maxLength }).map((list) => list.join(''));
  let quick = 0;
  const holds = (source: string, texts: string[], dotAll: boolean) => {
    let linear;
    try {
      linear = RE2JS.compile(source, dotAll ? RE2JS.DOTALL : 0);
    } catch {
      return;
    }
    const pattern = quickened(linear, source, dotAll);
    if (pattern !== linear) quick++;
    for (const text of texts) expect(outcome(pattern, text)).toEqual(outcome(linear, text));
  };
  fc.assert(fc.property(joined(pieces, 7), fc.array(joined(characters, 8), { minLength: 4 }), fc.boolean(), holds), {
    seed: 3,
    numRuns: 2500,
  });
  expect(quick).toBeGreaterThan(500);
});

test.each([
  ['(a+)+$', 30],
  ['a*a*a*a*b', 30],
  ['(a|a)(a|a)'.repeat(10), 25],
  ['a+b', 5000],
])('%s is left to RE2 on %i characters', (source, length) => {
  const linear = RE2JS.compile(source);
  const spy = vi.spyOn(linear, 'test');
  quickened(linear, source, false).test('a'.repeat(length) + '!');
  expect(spy).toHaveBeenCalledOnce();
});
