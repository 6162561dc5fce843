import { expect, test } from 'vitest';
import { openEngine } from '../../harness/engine';
import { openOracle } from '../../harness/oracle';

// Latin, Greek, Cyrillic, Armenian, Georgian, their extensions and Deseret: blocks that no recent Unicode has changed.
const CHANGED_LETTERS = `
  SELECT letter, upper(letter || letter) AS upper, lower(letter || letter) AS lower
  FROM (SELECT i, chr(CAST(if(i BETWEEN 55296 AND 57343, 32, i) AS INTEGER)) AS letter FROM range(1, 66640) AS codes(i)
        WHERE i < 400 OR i BETWEEN 880 AND 4351 OR i BETWEEN 7680 AND 9500 OR i > 64255)
  WHERE upper(letter) <> letter OR lower(letter) <> letter
  ORDER BY i`;

test('upper and lower map letters as DuckDB does', async () => {
  const [db, oracle] = await Promise.all([openEngine(), openOracle()]);
  const expected = await (await oracle.run(CHANGED_LETTERS)).getRowObjectsJS();
  expect(expected.length).toBeGreaterThan(1000);
  expect(await db.rows(CHANGED_LETTERS)).toEqual(expected);
  oracle.close();
  await db.close();
});
