/** What a real Trino cannot be made to do on cue. `npm run test:trino` has the rest. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../../src/cli/server';
import { offerTrino } from '../../../src/cli/trino';
import { openEngine } from '../../harness/engine';

const originOf = (server) => (onTestFinished(() => void server.close()), `http://127.0.0.1:${server.address().port}`);

/** Answers each request with the next of `replies`, and after those with one catalog. */
async function scripted(...replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
    const { status = 200, headers, body, cut } = replies.shift() ?? page({ data: [['hive']] });
    if (cut) response.destroy();
    else response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: originOf(server), requests, replies };
}

const page = (fields) => ({ body: JSON.stringify({ id: 'q', ...fields }) });

async function engine(options?) {
  const db = await openEngine(options);
  onTestFinished(() => db.close());
  return db;
}

test('pages are followed at the address of the source, and asked for again after a setback', async () => {
  const inner = await scripted();
  const next = (token) => `${inner.url}/v1/statement/executing/q/y/${token}`;
  const { url, requests } = await scripted(
    { status: 503 },
    page({ nextUri: next(0) }),
    { status: 429, headers: { 'Retry-After': '0' } },
    page({ nextUri: next(1), data: [['a']] }),
    { cut: true },
    page({ data: [['b']] }),
  );
  const db = await engine();
  await db.addSource('t', `${url}/proxy/`, { kind: 'trino' });
  expect(await db.rows('SELECT name FROM sys.source_entries')).toEqual([{ name: 'a' }, { name: 'b' }]);
  const paths = ['', '', ...[0, 0, 1, 1].map((token) => `/executing/q/y/${token}`)];
  expect(requests.map(({ url }) => url)).toEqual(paths.map((path) => `/proxy/v1/statement${path}`));
  expect(inner.requests).toEqual([]);
});

test('a password goes with every request, and is shown nowhere', async () => {
  const { url, requests } = await scripted(page({ nextUri: '/v1/statement/queued/q/y/1' }));
  const db = await engine();
  await db.addSource('t', url, { kind: 'trino', user: 'ana', password: 'sésame' });
  const basic = Buffer.from('ana:sésame').toString('base64');
  const sent = requests.map(({ headers }) => [headers.authorization, headers['x-trino-user']]);
  expect(sent).toEqual([0, 1].map(() => [`Basic ${basic}`, 'ana']));
  const shown = await db.rows(
    'SELECT to_json(s)::VARCHAR AS t FROM sys.sources s UNION ALL SELECT to_json(j)::VARCHAR FROM sys.jobs j',
  );
  expect(JSON.stringify(shown)).toContain('in memory');
  expect(JSON.stringify(shown)).not.toMatch(new RegExp(`sésame|${basic}`));
});

test.for([
  [{ status: 401, headers: { 'Content-Type': 'text/plain' }, body: 'Access Denied' }, /Access Denied.*password/],
  [{ status: 500 }, /HTTP 500/],
  [{ status: 302, headers: { Location: '/login' } }, /redirects/],
  [{ body: '<html>' }, /Check the address/],
  [page({ error: { errorName: 'SERVER_STARTING_UP', message: 'Wait.' } }), /not ready/],
])('a refusal names its cause, and is not tried again: %#', async ([reply, cause]) => {
  const { url, requests } = await scripted(reply);
  await expect((await engine()).addSource('t', url, { kind: 'trino' })).rejects.toThrow(cause);
  expect(requests).toHaveLength(1);
});

test('a failed query leaves the source up, and a source that was down comes back by itself', async () => {
  const { url, replies } = await scripted();
  const db = await engine();
  const status = async () => (await db.rows('FROM sys.sources'))[0].status;
  await db.addSource('t', url, { kind: 'trino' });
  replies.push(page({ error: { errorName: 'HIVE_METASTORE_ERROR', errorType: 'EXTERNAL', message: 'Timed out' } }));
  await expect(db.sql('FROM t.hive.s.x')).rejects.toMatchObject({
    code: 'source_failed',
    message: expect.stringContaining('Timed out'),
  });
  expect(await status()).toBe('ok');
  replies.push({ status: 500 });
  await expect(db.sql('FROM t.hive.s.x')).rejects.toMatchObject({ code: 'network' });
  expect(await status()).toBe('down');
  await expect.poll(status, { timeout: 30_000 }).toBe('ok');
});

test('bad options, and a host that the workspace may not contact, send nothing', async () => {
  const { url, requests } = await scripted();
  const db = await engine({ hosts: [] });
  await expect(db.addSource('t', url, { kind: 'trino', password: 'x' })).rejects.toThrow('needs the option user');
  await expect(db.addSource('t', url, { kind: 'trino', user: 'a\nb' })).rejects.toThrow('user must be');
  await expect(db.addSource('t', url, { kind: 'presto' })).rejects.toThrow(`must be 'trino'`);
  await expect(db.addSource('t', url, { kind: 'trino' })).rejects.toThrow('may not contact');
  expect(requests).toEqual([]);
});

test('the forwarder takes only queries, only from its own page, and no cookies', async () => {
  const { url, requests } = await scripted();
  const offer = offerTrino(`${url}/base`);
  const origin = originOf(await startServer({ site: '.', port: 0, offers: [offer] }));
  const post = async (path, headers) =>
    (await fetch(origin + path, { method: 'POST', body: 'SELECT 1', headers })).status;
  expect(await post(`${offer.path}v1/statement`, { Origin: url })).toBe(403);
  expect(await post(`${offer.path}v1/statement`, { 'Sec-Fetch-Site': 'same-site' })).toBe(403);
  expect(await post(`${offer.path}v1/query`, { Origin: origin })).toBe(404);
  expect(await post(`${offer.path}v1/statement`, { Origin: origin, Cookie: 'a=b', 'X-Trino-User': 'ana' })).toBe(200);
  expect(requests).toMatchObject([{ url: '/base/v1/statement', body: 'SELECT 1', headers: { 'x-trino-user': 'ana' } }]);
  expect(requests[0].headers.cookie).toBeUndefined();
  expect(() => offerTrino('localhost:8080')).toThrow('--trino takes');
});

test('what is meant for one Trino is never forwarded to another', async () => {
  const [before, now] = [await scripted(), await scripted()];
  const offer = offerTrino(now.url);
  const origin = originOf(await startServer({ site: '.', port: 0, offers: [offer] }));
  for (const path of ['/trino/', offerTrino(before.url).path, offerTrino(`${now.url}/other`).path])
    expect((await fetch(`${origin}${path}v1/statement`, { method: 'POST', body: 'SELECT 1' })).status).toBe(404);
  expect([before.requests, now.requests]).toEqual([[], []]);
  expect(offer.meta.trino).toBe(offerTrino(`${now.url}/`).path);
});

test('what a link would carry names no user, and no source with a password', async () => {
  const { url } = await scripted();
  const db = await engine();
  await db.addSource('a', url, { kind: 'trino', user: 'ana' });
  await db.addSource('b', url, { kind: 'trino', user: 'ana', password: 'hush', storeKeys: true });
  expect(await db.rows('SELECT options FROM sys.origins ORDER BY name')).toEqual([
    { options: '{"kind":"trino"}' },
    { options: null },
  ]);
});
