import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { offerFolder } from '../../src/cli/folder';
import { startServer } from '../../src/cli/server';

const top = mkdtempSync(join(tmpdir(), 'lochan-cli-'));
const files = {
  'site/index.html': '<head></head>',
  'site/embed.html': '<head></head>',
  'secret.csv': 'secret',
  'data-too/secret.csv': 'secret',
  'data/.env': 'secret',
  'data/digits.csv': '0123456789',
  'data/page.html': '<script></script>',
  'data/y=2024/é 100%.csv': 'accent',
};
for (const [path, content] of Object.entries(files)) {
  mkdirSync(dirname(join(top, path)), { recursive: true });
  writeFileSync(join(top, path), content);
}
const links = { 'out.csv': '../secret.csv', beside: '../data-too', 'in.csv': 'digits.csv', 'y=2024/back': '..' };
for (const [name, target] of Object.entries(links)) symlinkSync(target, join(top, 'data', name));

const folder = await offerFolder(join(top, 'data'));
const server = await startServer({ site: join(top, 'site'), port: 0, offers: [folder] });
const { address, port } = server.address();
afterAll(() => {
  server.close().closeAllConnections();
  rmSync(top, { recursive: true });
});

/** Unlike fetch, this sends the path and the headers as they are given. */
async function ask(path, headers = {}, method = 'GET') {
  const [response] = await once(request({ host: address, port, path, headers, method }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const listed = async (query) =>
  [...(await ask(`${folder.path}?list-type=2&${query}`)).body.matchAll(/<(?:Key|Prefix)>(.*?)</g)]
    .map(([, key]) => decodeURIComponent(key))
    .sort();

test('the server is on loopback, and its page tells of the folder', async () => {
  expect(address).toBe('127.0.0.1');
  expect((await ask('/')).body).toContain(`<meta name="lochan-folder" content="${folder.path}" />`);
});

test('files are read whole and by ranges, and never as pages', async () => {
  expect(await ask(`${folder.path}digits.csv`, { Range: 'bytes=2-4' })).toMatchObject({ status: 206, body: '234' });
  expect((await ask(`${folder.path}in.csv`, { Range: 'bytes=-2' })).body).toBe('89');
  expect((await ask(`${folder.path}digits.csv`, { Range: 'bytes=10-' })).status).toBe(416);
  expect((await ask(folder.path + encodeURI('y=2024/é 100%.csv'))).body).toBe('accent');
  expect((await ask(`${folder.path}page.html`)).headers['content-type']).toBe('application/octet-stream');
  expect((await ask(`${folder.path}digits.csv`, {}, 'PUT')).status).toBe(405);
});

test('listings have only what lies inside, and end though a link leads back', async () => {
  expect(await listed('delimiter=%2F')).toEqual(['digits.csv', 'in.csv', 'page.html', 'y=2024/']);
  expect(await listed('prefix=')).toEqual(['digits.csv', 'in.csv', 'page.html', 'y=2024/é 100%.csv']);
  expect(await listed('prefix=di')).toEqual(['digits.csv']);
  for (const prefix of ['../', '../data-too/', 'beside/', 'none/'])
    expect(await listed(`prefix=${prefix}`)).toEqual([]);
});

test.each([
  '../secret.csv',
  '..%2Fsecret.csv',
  '..%2Fdata-too%2Fsecret.csv',
  'out.csv',
  'beside/secret.csv',
  '.env',
  '%00',
  '%',
])('%s is not served', async (path) => {
  expect((await ask(folder.path + path)).status).toBe(404);
  expect((await ask(`/${path}`)).status).toBeGreaterThanOrEqual(400);
});

test.each([
  { Origin: 'http://localhost:1' },
  { Origin: 'null' },
  { 'Sec-Fetch-Site': 'same-site' },
  { Host: 'other.test' },
])('a request with %j gets neither files nor names', async (headers) => {
  for (const path of ['', 'digits.csv']) expect((await ask(folder.path + path, headers)).status).toBe(403);
});

test('no other origin may frame a page that can read the folder', async () => {
  for (const path of ['/', '/embed.html'])
    expect((await ask(path)).headers['content-security-policy']).toBe("frame-ancestors 'self'");
});

test('a folder that is missing, or is a file, is refused by name', async () => {
  for (const name of ['none', 'secret.csv']) await expect(offerFolder(join(top, name))).rejects.toThrow(name);
});
