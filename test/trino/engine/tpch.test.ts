import { readFileSync } from 'node:fs';
import { expect, inject, onTestFinished, test } from 'vitest';
import { startNginx } from '../../browser/hosts';
import { inTrino, openCluster } from './cluster';

const { db, run, bothWays } = await openCluster();
for (const table of ['lineitem', 'orders', 'customer', 'supplier', 'part', 'nation', 'region'])
  await db.sql(`CREATE VIEW ${table} AS FROM cluster.tpch.tiny.${table}`);

const REVENUE = 'sum(l.extendedprice * (1 - l.discount))';

test.for([
  [
    'groups with sums and averages',
    `SELECT returnflag, linestatus, sum(quantity), ${REVENUE}, avg(linenumber), count(*) FROM lineitem l
     WHERE shipdate <= DATE '1998-12-01' - INTERVAL 90 DAY GROUP BY ALL ORDER BY ALL`,
  ],
  [
    'the best ten of a join of three',
    `SELECT l.orderkey, ${REVENUE} AS revenue, orderdate FROM customer c JOIN orders o USING (custkey) JOIN lineitem l USING (orderkey)
     WHERE mktsegment = 'BUILDING' AND orderdate < '1995-03-15' AND shipdate > '1995-03-15'
     GROUP BY ALL ORDER BY revenue DESC, orderdate LIMIT 10`,
  ],
  [
    'EXISTS',
    `SELECT orderpriority, count(*) FROM orders o WHERE orderdate BETWEEN '1993-07-01' AND '1993-09-30'
     AND EXISTS (FROM lineitem l WHERE l.orderkey = o.orderkey AND commitdate < receiptdate) GROUP BY ALL ORDER BY ALL`,
  ],
  [
    'a join of six, by year',
    `SELECT n.name, year(orderdate), ${REVENUE} FROM customer c, orders o, lineitem l, supplier s, nation n, region r
     WHERE c.custkey = o.custkey AND l.orderkey = o.orderkey AND l.suppkey = s.suppkey AND c.nationkey = s.nationkey
     AND s.nationkey = n.nationkey AND n.regionkey = r.regionkey AND r.name = 'ASIA' GROUP BY ALL ORDER BY ALL`,
  ],
  [
    'ranges alone',
    `SELECT sum(extendedprice * discount) FROM lineitem
     WHERE shipdate >= '1994-01-01' AND shipdate < '1995-01-01' AND discount BETWEEN 0.05 AND 0.07 AND quantity < 24`,
  ],
  [
    'an outer join, grouped twice',
    `SELECT n, count(*) FROM (SELECT c.custkey, count(orderkey) AS n FROM customer c LEFT JOIN orders o
     ON c.custkey = o.custkey AND o.comment NOT LIKE '%special%requests%' GROUP BY ALL) GROUP BY n ORDER BY n`,
  ],
  [
    'CASE and IN',
    `SELECT shipmode, sum(CASE WHEN type LIKE 'PROMO%' THEN 1 ELSE 0 END), count(DISTINCT brand)
     FROM lineitem JOIN part USING (partkey) WHERE shipmode IN ('MAIL', 'SHIP') GROUP BY ALL ORDER BY ALL`,
  ],
])('%s: one query goes, and only the result comes back', async ([, sql]) => {
  const { rows, sent } = await bothWays(sql);
  expect(rows.length).toBeGreaterThan(0);
  expect(sent.map((query) => query.rows)).toEqual([rows.length]);
});

test('a local table joins with what Trino has filtered', async () => {
  await db.sql(`CREATE TABLE visits AS FROM (VALUES ('JAPAN', 2), ('PERU', 5), ('CHINA', 1)) v(name, days)`);
  const { rows, sent } = await bothWays(
    `SELECT name, days FROM nation JOIN visits USING (name) WHERE regionkey = 2 AND reverse(name) <> 'ANIHC'`,
  );
  expect(rows).toEqual([['JAPAN', '2']]);
  expect(sent).toMatchObject([
    { rows: 5, sql: `SELECT "name" AS "o0" FROM "tpch"."tiny"."nation" WHERE ("regionkey" = BIGINT '2')` },
  ]);
});

test('a sort key may be chosen twice, or be named like an output', async () => {
  const twice = await bothWays('SELECT name, * FROM cluster.tpch.tiny.nation ORDER BY name LIMIT 3');
  expect(twice.rows.map(([name]) => name)).toEqual(['ALGERIA', 'ARGENTINA', 'BRAZIL']);
  await inTrino('CREATE TABLE memory.default.alike AS SELECT * FROM (VALUES (1, 2), (2, 1)) v(o1, o0)');
  expect((await bothWays('FROM cluster.memory.default.alike ORDER BY o0 LIMIT 1')).rows).toEqual([['2', '1']]);
});

test('EXPLAIN and the stored profile have the SQL, but not its parameters', async () => {
  const explained = await run('EXPLAIN SELECT count(*) FROM region');
  expect([explained.rows[1], explained.sent]).toEqual([['Trino query 1', expect.stringContaining('count(*)')], []]);
  const job = db.submit('SELECT regionkey FROM region WHERE name = ?', { params: ['ASIA'] });
  await job.result;
  const [{ sql }] = (await db.profile(job.id)).sent;
  expect(sql).toContain('FROM "tpch"."tiny"."region" WHERE');
  expect(sql).not.toContain('ASIA');
});

test('an aggregate of six million rows moves three', async () => {
  const { rows, sent } = await run('SELECT returnflag, count(*) FROM cluster.tpch.sf1.lineitem GROUP BY ALL');
  expect(rows.reduce((sum, [, count]) => sum + Number(count), 0)).toBe(6_001_215);
  expect(sent.map((query) => query.rows)).toEqual([3]);
});

test('cancelling a job ends its query in Trino', async () => {
  const job = db.submit('SELECT max(quantity + 0.125) FROM cluster.tpch.sf100.lineitem');
  const states = () => inTrino(`SELECT state, error_code FROM system.runtime.queries WHERE query LIKE '%0.12' || '5%'`);
  await expect.poll(states, { timeout: 60_000 }).toHaveLength(1);
  job.cancel();
  await expect(job.result).rejects.toMatchObject({ code: 'cancelled' });
  await expect.poll(states, { timeout: 60_000 }).toEqual([['FAILED', 'USER_CANCELED']]);
});

test('max_fetch_bytes stops a download', async () => {
  await db.sql('SET max_fetch_bytes = 100000');
  await expect(db.sql('FROM orders')).rejects.toMatchObject({ code: 'limit_exceeded' });
  await db.sql('RESET max_fetch_bytes');
});

test('the nginx configuration in the docs forwards queries, and refuses a preflight', async () => {
  const [, location] = /```nginx([^]*?)```/.exec(readFileSync('docs/trino.md', 'utf8'));
  const nginx = await startNginx(location.replace('http://localhost:8080', inject('trino').url));
  onTestFinished(nginx.close);
  await db.addSource('proxied', `${nginx.origin}/trino/`, { kind: 'trino' });
  expect((await run('SELECT count(*) FROM proxied.tpch.tiny.nation')).rows).toEqual([['25']]);
  expect((await fetch(`${nginx.origin}/trino/v1/statement`, { method: 'OPTIONS' })).status).toBe(403);
});
