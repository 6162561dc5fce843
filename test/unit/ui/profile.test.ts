import { expect, onTestFinished, test } from 'vitest';
import { compare } from '../../../src/ui/profile/compare';
import { treeOf } from '../../../src/ui/profile/tree';
import { openEngine } from '../../harness/engine';

test('a scan whose merge never began leads to the root', () => {
  const { edges } = treeOf([
    { id: 0, parent: 2, segments: [1] },
    { id: 1, parent: 3, segments: [2] },
    { id: 2, parent: 4, segments: [] },
    { id: 4, segments: [] },
  ]);
  expect(edges.map(({ from, to }) => `${from} to ${to}`)).toEqual(['0 to 2', '1 to 4', '2 to 4']);
});

test('a comparison looks at every column, though their names differ only in case', async () => {
  const db = await openEngine();
  onTestFinished(() => db.close());
  const controls = { signal: new AbortController().signal, onProgress: () => undefined };
  expect((await compare(db, 'SELECT 1 AS a, 0.5::DOUBLE AS A', controls)).answers).toBe('same');
  expect((await compare(db, 'SELECT 1 AS a, random() AS A', controls)).answers).toBe('different');
});
