import { tableFromArrays } from 'apache-arrow';
import { expect, test } from 'vitest';
import { difference } from './compare.js';

const table = (keys, values) => tableFromArrays({ key: BigInt64Array.from(keys), value: Float64Array.from(values) });
const expected = table([1n, 2n ** 53n], [0.3, 2]);

test('order counts only where the query gives one, and rounding does not count', () => {
  const reversed = table([2n ** 53n, 1n], [2, 0.1 + 0.2]);
  expect(difference(reversed, expected, false)).toBeUndefined();
  expect(difference(reversed, expected, true)).toMatch(/^row 1/);
});

test.each([
  ['a missing row', table([1n], [0.3])],
  ['an integer off by one', table([1n, 2n ** 53n + 1n], [0.3, 2])],
  ['another number', table([1n, 2n ** 53n], [0.3001, 2])],
])('%s is a difference', (_, actual) => expect(difference(actual, expected, false)).toBeDefined());
