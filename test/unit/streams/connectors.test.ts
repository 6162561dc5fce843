import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { serveFeed } from '../../harness/feed';
import { workspace } from './workspace';

// Node 20 has none. Chromium's WebSocketStream is tested in test/browser/streams.test.ts.
vi.stubGlobal('WebSocket', WebSocket);

async function setUp(options = {}) {
  const feed = await serveFeed(options);
  const space = await workspace();
  onTestFinished(() => feed.close());
  return { feed, ...space };
}

const COUNTS = 'SELECT appended, skipped, rejected FROM sys.streams';

test('bad events are counted and kept, and a replay adds neither them nor good ones again', async () => {
  const { db, feed, lists, eventually } = await setUp({ overlap: 100 });
  await db.sql(`CREATE TABLE t (__time TIMESTAMP, seq BIGINT, n BIGINT CHECK (n <> 13));
    CREATE STREAM s INTO t FROM WEBSOCKET 'ws://${feed.host}/ws?greet' (offset 'seq', time 'at', time_unit 'seconds', subscribe '{"from": {offset}}')`);
  feed.send({ at: 60, n: 1 }, 'not json', { at: 'noon' }, { at: 60, n: 13 }, '{"at": 60}', '[7]', { at: 60, n: 'x' });
  feed.send(
    '{"seq": 8, "at": 0, "n": 9007199254740993}\n{"seq": 9, "at": "1970-01-01T00:00:05Z"}',
    '{"seq": 2, "at": 1}',
  );
  await eventually(COUNTS).toEqual([[3, 0, 7]]);
  feed.cut();
  feed.send({ at: 1 });
  await eventually(COUNTS).toEqual([[4, 10, 7]]);
  expect(feed.requests.map(({ greeting }) => greeting)).toEqual(['{"from": null}', '{"from": 9}']);
  expect(await lists('SELECT epoch(__time), seq, n FROM t')).toEqual([
    [60, 1, 1],
    [0, 8, '9007199254740993'],
    [5, 9, null],
    [1, 10, null],
  ]);
  const reason = (text) => expect.stringContaining(text);
  expect(await lists('SELECT position, event_offset, reason, event FROM t_rejected')).toEqual([
    [2, null, 'it is not JSON', 'not json'],
    [3, '3', reason('"noon", which is not a timestamp'), '{"seq":3,"at":"noon"}'],
    [4, '4', reason('CHECK'), '{"seq":4,"at":60,"n":13}'],
    [5, null, 'its offset "seq" is missing', '{"at":60}'],
    [6, null, 'it is not an object', '7'],
    [7, '7', '"n" is "x", which does not fit BIGINT', '{"seq":7,"at":60,"n":"x"}'],
    [10, '2', 'its offset is below the last one, 9', '{"seq":2,"at":1}'],
  ]);
});

test('odd messages stop nothing', async () => {
  const { db, feed, lists, eventually } = await setUp();
  await db.sql(`CREATE STREAM s INTO t FROM SSE 'http://${feed.host}/sse'`);
  const deep = (levels) => `{"deep": ${'['.repeat(levels)}${']'.repeat(levels)}}`;
  feed.send(deep(50_000), 'null', '{}', '{"": 1}', ' ', '{"__proto__": 1, "a\\"b": "\\ud800"}', deep(400));
  feed.send(JSON.stringify({ long: 'x'.repeat(12_000_000), id: '1234567890123456', n: [2 ** 60] }));
  await eventually(COUNTS).toEqual([[3, 0, 4]]);
  expect(await lists('SELECT sum("__proto__"), max("a""b"), max(length(long)) FROM t')).toEqual([
    [1, '\ufffd', 12_000_000],
  ]);
});

test('a socket that is faster than the table is left, and resumed where it was', async () => {
  const { db, feed, eventually } = await setUp();
  const burst = JSON.stringify(Array.from({ length: 60_000 }, (_, i) => ({ seq: i - 60_000 })));
  feed.send(burst, '{"seq": 2}', '{"seq": 3}');
  await db.sql(`CREATE STREAM s INTO t FROM WEBSOCKET 'ws://${feed.host}/ws?after={offset}' (offset 'seq')`);
  await eventually('SELECT count(*), count(DISTINCT seq) FROM t').toEqual([[60_002, 60_002]]);
  expect(feed.requests).toHaveLength(2);
});

test('a pause stores what has come, and the stream follows its table until that is dropped', async () => {
  const { db, feed, lists, eventually } = await setUp({ overlap: 1 });
  await db.sql(`CREATE STREAM s INTO t FROM SSE 'http://${feed.host}/sse'`);
  feed.send('[{"n": 1}, {"n": 1}]');
  await eventually('SELECT status, appended FROM sys.streams').toEqual([['RUNNING', 2]]);
  await db.sql('ALTER STREAM s PAUSE; ALTER TABLE t RENAME TO u');
  await expect.poll(() => feed.clients.size).toBe(0);
  feed.send('{"n": 1}');
  expect(await lists('SELECT table_name, status, last_offset FROM sys.streams')).toEqual([['u', 'PAUSED', '1']]);
  await db.sql('ALTER STREAM s RESUME');
  await eventually(COUNTS).toEqual([[3, 2, 0]]);
  await db.sql(`CREATE OR REPLACE STREAM s INTO u FROM SSE 'http://${feed.host}/sse?renewed'`);
  await eventually(COUNTS).toEqual([[3, 3, 0]]);
  expect(await lists('SELECT count(*) FROM u')).toEqual([[3]]);
  await db.sql('DROP TABLE u');
  await expect.poll(() => feed.clients.size).toBe(0);
  expect(await lists('FROM sys.streams')).toEqual([]);
});

test.each([`offset 'seq',`, `offset 'at',`, ''])(
  'a poll with (%s) takes each event of overlapping answers once',
  async (offset) => {
    const { db, feed, lists, eventually } = await setUp({ window: 3 });
    await db.sql(
      `CREATE STREAM s INTO t FROM POLL 'http://${feed.host}/poll' (${offset} events 'data.items', seconds 0.1)`,
    );
    for (const second of [1, 2, 2, 2, 3]) {
      feed.send({ at: `2026-01-01T00:00:0${second}Z` });
      await eventually('SELECT appended FROM sys.streams').toEqual([[feed.count()]]);
    }
    expect((await lists('SELECT seq FROM t')).flat()).toEqual([1, 2, 3, 4, 5]);
  },
);

test.each([
  `WEBSOCKET 'ws://HOST/ws' (offset 'seq')`,
  `SSE 'http://HOST/sse'`,
  `POLL 'http://HOST/poll' (offset 'seq', events 'data.items', seconds 0.1)`,
])('%s skips a replay, but keeps the events of a source that starts afresh', async (source) => {
  const { db, feed, lists, eventually } = await setUp({ overlap: 1000, window: 1000 });
  const send = (count, run) => feed.send(...Array.from({ length: count }, () => ({ run })));
  const KEPT = 'SELECT appended, rejected FROM sys.streams';
  send(600, 'first');
  await db.sql(`CREATE STREAM s INTO t FROM ${source.replace('HOST', feed.host)}`);
  await eventually(KEPT).toEqual([[600, 0]]);
  await db.sql('ALTER STREAM s PAUSE; ALTER STREAM s RESUME');
  send(1, 'first');
  await eventually(KEPT).toEqual([[601, 0]]);
  feed.restart();
  send(3, 'second');
  if (source.startsWith('POLL')) await eventually(KEPT).toEqual([[601, 3]]);
  send(600, 'second');
  await eventually(KEPT).toEqual([[604, 600]]);
  expect(await lists('SELECT count(DISTINCT event), any_value(reason) FROM t_rejected')).toEqual([
    [600, expect.stringContaining('started afresh')],
  ]);
});

test('equal events at one time are all taken, and their replay is not', async () => {
  const { db, feed, eventually } = await setUp({ overlap: 100 });
  await db.sql(`CREATE STREAM s INTO t FROM WEBSOCKET 'ws://${feed.host}/ws' (offset 'at', time 'at')`);
  const click = '{"at": 1000, "page": "/"}';
  feed.send(click, click);
  await eventually(COUNTS).toEqual([[2, 0, 0]]);
  feed.cut();
  feed.send(click);
  await eventually(COUNTS).toEqual([[3, 2, 0]]);
});

test('no secret is shown, and a failure is', async () => {
  const { db, feed, lists, eventually } = await setUp();
  await db.sql(`CREATE STREAM a INTO t FROM SSE 'http://me:hunter2@${feed.host}/sse?key=hunter3'`);
  await db.sql(`CREATE STREAM b INTO t FROM WEBSOCKET 'ws://me:hunter%402@${feed.host}/ws' ("subscribe" 'hunter4')`);
  await db.sql(
    `CREATE STREAM c INTO t FROM POLL 'http://${feed.host}/gone?key=hunter3' (headers {'X-Key': 'hunter5'})`,
  );
  await eventually('SELECT status, url, error FROM sys.streams ORDER BY name').toEqual([
    ['RUNNING', `http://${feed.host}/sse`, null],
    ['RUNNING', `ws://${feed.host}/ws`, null],
    ['RETRYING', `http://${feed.host}/gone`, expect.stringContaining('was not found')],
  ]);
  expect(feed.requests.find(({ path }) => path === '/sse').authorization).toBe(`Basic ${btoa('me:hunter2')}`);
  expect(String([await lists('FROM sys.streams'), await lists('FROM sys.jobs')])).not.toContain('hunter');
});

test('what cannot be a stream is refused', async () => {
  const { db, feed } = await setUp();
  await db.sql('CREATE VIEW v AS SELECT 1; CREATE STREAM edits INTO t FROM GENERATOR; DROP STREAM IF EXISTS none');
  for (const [sql, message] of [
    ['CREATE STREAM EDITS INTO u FROM GENERATOR', 'already exists'],
    ['CREATE STREAM s INTO v FROM GENERATOR', 'is a view'],
    ['CREATE STREAM s INTO sys.t FROM GENERATOR', 'system tables'],
    ['CREATE STREAM s INTO t FROM GENERATOR (rat 5)', 'Did you mean "rate"'],
    ['CREATE STREAM s INTO t FROM GENERATOR (rate 0)', 'must be a number from'],
    [`CREATE STREAM s INTO t FROM WEBSOCKET 'http://${feed.host}/'`, 'starts with ws:// or wss://'],
    [`CREATE STREAM s INTO t FROM POLL 'http://${feed.host}/{offset}'`, 'name the field that holds it'],
    ['ALTER STREAM edit PAUSE', 'Did you mean "edits"'],
  ])
    await expect(db.sql(sql)).rejects.toThrow(message);
});
