import { createServer } from 'node:http';
import { onTestFinished, vi } from 'vitest';
import { openEngine, type HarnessOptions } from '../../harness/engine';

export const MINUTE = 60_000;
const realTimeout = setTimeout;

/** An engine on a clock that a test can move on. Time also passes by itself, so that queries run. */
export async function openOnClock(options: HarnessOptions = {}) {
  if (!vi.isFakeTimers()) {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
  }
  const db = await openEngine(options);
  onTestFinished(() => db.close());
  return db;
}

/** Moves the clock on, and waits until no work is left that this made due. */
export async function pass(db, millis: number) {
  await db.sql('FROM sys.jobs LIMIT 0');
  await vi.advanceTimersByTimeAsync(millis);
  const busy = `SELECT 1 FROM sys.jobs WHERE status = 'RUNNING'
    UNION ALL SELECT 1 FROM sys.reflections WHERE refresh_status IN ('RUNNING', 'PENDING')`;
  for (let calm = 0; calm < 3; calm = (await db.rows(busy)).length ? 0 : calm + 1) {
    await new Promise((resolve) => realTimeout(resolve, 5));
    await vi.advanceTimersByTimeAsync(100);
  }
}

export const column = async (db, sql: string) => (await db.rows(sql)).map((row) => Object.values(row)[0]);

/** Serves files by ranges on loopback. With `down`, it drops every connection. */
export async function serveFiles(files: Record<string, Uint8Array | string>) {
  const host = { files, down: false, bytesSent: 0, url: '' };
  const server = createServer((request, response) => {
    const content = host.files[request.url.slice(1).split('?')[0]];
    if (host.down) return void request.socket.destroy();
    if (content === undefined) return void response.writeHead(404).end();
    const body = Buffer.from(content);
    const [, from, to] = /bytes=(\d*)-(\d*)/.exec(request.headers.range ?? '') ?? [];
    const start = from === '' ? Math.max(0, body.length - +to) : +(from ?? 0);
    const part = body.subarray(start, from && to ? +to + 1 : undefined);
    response.setHeader('ETag', `"${body.length}"`).setHeader('Content-Length', part.length);
    if (request.url.endsWith('/')) response.setHeader('Content-Type', 'text/html');
    if (from !== undefined)
      response.writeHead(206, { 'Content-Range': `bytes ${start}-${start + part.length - 1}/${body.length}` });
    if (request.method !== 'HEAD') host.bytesSent += part.length;
    response.end(part);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  host.url = `http://127.0.0.1:${server.address().port}/`;
  return host;
}
