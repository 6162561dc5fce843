import { expect, test } from 'vitest';
import { openEngine } from '../harness/engine';

test('a text that comes again gets its own parameters, in the zone of the moment', async () => {
  const db = await openEngine({ workers: 1 });
  const hourOf = async (text) => (await db.rows('SELECT epoch(?::TIMESTAMPTZ) / 3600 AS h', { params: [text] }))[0].h;
  expect([await hourOf('1970-01-02 00:00'), await hourOf('1970-01-02 01:00')]).toEqual([24, 25]);
  await db.sql(`SET TimeZone = 'Asia/Tokyo'`);
  expect(await hourOf('1970-01-02 00:00')).toBe(15);
  await expect(hourOf('noon')).rejects.toThrow('noon');
  await db.close();
});
