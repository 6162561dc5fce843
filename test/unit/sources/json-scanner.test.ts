import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MalformedJson } from '../../../src/core/json/scanner';
import { printToken } from '../../../src/core/json/write';
import { DocumentReader, ROOT } from '../../../src/functions/json/document';

const reader = new DocumentReader();
const escaped = (json: string) =>
  json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const documents = fc.json({ stringUnit: 'grapheme' }).chain((json) => fc.constantFrom(json, escaped(json)));

function parsed(text: string) {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return undefined;
  }
}

test('the scanner reads what JSON.parse reads, and refuses what it refuses', () => {
  const damage = fc.constantFrom('', ...'{}[]":\\ \n0-.eu');
  fc.assert(
    fc.property(documents, fc.nat(), fc.nat(1), damage, (json, place, removed, inserted) => {
      const characters = [...json];
      const text = characters.toSpliced(place % (characters.length + 1), removed, inserted).join('');
      const [tape, expected] = [reader.attempt(text), parsed(text)];
      if (!(tape instanceof MalformedJson)) {
        if (expected) expect(JSON.parse(printToken(tape, ROOT))).toEqual(expected.value);
        else expect(text).toMatch(/,\s*[\]}]/);
      } else if (expected) expect(text).toMatch(/\\ud[89a-f]/);
    }),
    { seed: 4, numRuns: 3000 },
  );
});
