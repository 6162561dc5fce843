import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';

export const CONTENT_TYPES = {
  '.css': 'text/css',
  '.csv': 'text/csv',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

const BLANK_PAGE = '<!doctype html><title>Blank</title><link rel="icon" href="data:,">';

/**
 * Serves folders on loopback as a static host does, with byte ranges. `folders` maps a path prefix, with both its
 * slashes, to a folder; each also has an empty `blank.html`, and any path with `?redirect=URL` redirects there.
 * `requests` lists what was asked for.
 */
export async function serve(folders, headers = {}) {
  const requests = [];

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://host');
    const path = decodeURIComponent(pathname).replace(/\/$/, '/index.html');
    requests.push({ path, range: request.headers.range });
    const begin = (status, more = {}) =>
      response.writeHead(status, {
        'Content-Type': CONTENT_TYPES[extname(path)] ?? 'application/octet-stream',
        ...headers,
        ...more,
      });
    if (searchParams.has('redirect')) return begin(302, { Location: searchParams.get('redirect') }).end();
    if (path.endsWith('/blank.html')) return begin(200).end(BLANK_PAGE);

    const prefix = Object.keys(folders).find((candidate) => path.startsWith(candidate));
    const file = prefix && join(folders[prefix], normalize(path.slice(prefix.length - 1)));
    const stats = file && statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return begin(404).end();

    const range = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
    const start = Number(range?.[1] ?? 0);
    const end = Math.min(Number(range?.[2] || Infinity), stats.size - 1);
    if (range && start > end) return begin(416, { 'Content-Range': `bytes */${stats.size}` }).end();
    begin(range ? 206 : 200, {
      'Accept-Ranges': 'bytes',
      'Content-Length': end - start + 1,
      'Last-Modified': stats.mtime.toUTCString(),
      ...(range && { 'Content-Range': `bytes ${start}-${end}/${stats.size}` }),
    });
    if (request.method === 'HEAD' || stats.size === 0) return response.end();
    return createReadStream(file, { start, end }).pipe(response);
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}
