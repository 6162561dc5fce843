import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDouble } from '../../../src/sources/csv/numbers';
import { Slots } from '../../../src/sources/csv/slots';

function read(text: string) {
  const slots = new Slots(1);
  return parseDouble(Buffer.from(text), 0, text.length, slots, 0) ? slots.doubles[0] : undefined;
}

test('reads any digits as the nearest double', () => {
  const whole = fc.bigInt(-(10n ** 12n), 10n ** 12n);
  const fraction = fc.string({ unit: fc.constantFrom(...'0123456789'), minLength: 1, maxLength: 25, size: 'max' });
  const property = fc.property(whole, fraction, (whole, fraction) => {
    const text = `${whole}.${fraction}`;
    return Object.is(read(text), Number(text));
  });
  fc.assert(property, { seed: 5, numRuns: 20_000 });
});

test.each(['9007199254740993.0', '9007199254740993.00001', '4503599627370497.5', '-0.0', '5e-324'])(
  'rounds %s as JavaScript does',
  (text) => expect(read(text)).toBe(Number(text)),
);
