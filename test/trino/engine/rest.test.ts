import { expect, test } from 'vitest';
import { clientOf } from '../../unit/protocols/client';
import { openCluster } from './cluster';

const { db } = await openCluster();
const http = clientOf(db);

test('REST chooses that reflections never expire, but not by sending back what it read', async () => {
  await db.sql('FROM cluster.tpch.tiny.region');
  const reflect = () => db.sql('ALTER TABLE cluster.tpch.tiny.region CREATE RAW REFLECTION r USING DISPLAY (name)');
  async function choose(change) {
    const table = await http.get('/api/v3/catalog/by-path/cluster/tpch/tiny/region');
    const accelerationRefreshPolicy = { ...table.accelerationRefreshPolicy, ...change };
    return (await http.put(`/api/v3/catalog/${table.id}`, { ...table, accelerationRefreshPolicy }))
      .accelerationRefreshPolicy;
  }
  expect(await choose({ neverRefresh: true })).toMatchObject({ neverRefresh: true, neverExpire: false });
  await expect(reflect()).rejects.toThrow('when they expire');
  expect(await choose({ neverExpire: true })).toMatchObject({ neverExpire: true });
  await reflect();
});
