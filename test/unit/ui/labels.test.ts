import { expect, test } from 'vitest';
import { withLabels } from '../../../src/ui/formats/labels';
import { openEngine } from '../../harness/engine';

test("an import's notes name the page's settings, and leave the user's words alone", async () => {
  const db = await openEngine();
  const rows = ['1', '2', '3', 'N/A', '5', '6'].map((cell) => `a,${cell}\n`).join('');
  const { notes } = await db.addFile('t', new Blob([`A title\n\nname,option header\n${rows}`]));
  await db.close();

  const text = notes.map(withLabels).join(' ');
  expect(text).toContain('The option “Lines above” sets that.');
  expect(text).toContain('The column "option header" stays text');
  expect(text).toContain('Set the option “NULL words” if it stands for no value, or “Footer rows” if');
});
