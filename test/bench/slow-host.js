// A static host over HTTP/1.1 that gzips code as real ones do, behind the slow 4G link of Lighthouse.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { CONTENT_TYPES } from '../browser/server.js';

const ROUND_TRIP_MS = 150;
const BYTES_PER_MS = 1600 / 8;
const PIECE_BYTES = 4000;

/** `files` maps paths to bytes. `replies` lists what was sent, headers included. */
export async function serveSlowly(files) {
  const gzipped = new Map(
    Object.entries(files).flatMap(([path, bytes]) => (path.endsWith('.parquet') ? [] : [[path, gzipSync(bytes)]])),
  );
  const [replies, connected] = [[], new WeakSet()];
  let freeAt = 0;
  /** All replies share the link. */
  function carry(size) {
    freeAt = Math.max(freeAt, performance.now() - 2) + size / BYTES_PER_MS;
    return sleep(freeAt - performance.now());
  }

  const server = createServer(async ({ url, headers, socket }, response) => {
    const path = new URL(url, 'http://host').pathname.slice(1) || 'index.html';
    const reply = { path, askedAt: performance.now(), bytes: 0 };
    replies.push(reply);
    const isNew = !connected.has(socket);
    connected.add(socket);
    await sleep(ROUND_TRIP_MS * (isNew ? 2 : 1));
    const whole = gzipped.get(path) ?? files[path];
    if (!whole) return response.writeHead(404).end();
    const [, first, last] = /(\d+)-(\d*)/.exec(headers.range ?? '') ?? [];
    const body = first ? whole.subarray(Number(first), Number(last || Infinity) + 1) : whole;
    const head = {
      'Content-Type': CONTENT_TYPES[extname(path)] ?? 'application/octet-stream',
      'Content-Length': body.length,
      'Cache-Control': 'max-age=600',
      ETag: '"1"',
      ...(gzipped.has(path) && { 'Content-Encoding': 'gzip' }),
      ...(first && { 'Content-Range': `bytes ${first}-${Number(first) + body.length - 1}/${whole.length}` }),
    };
    response.sendDate = false;
    response.writeHead(first ? 206 : 200, head);
    await carry((reply.bytes = JSON.stringify(head).length));
    for (let at = 0; at < body.length && !response.destroyed; at += PIECE_BYTES) {
      const piece = body.subarray(at, at + PIECE_BYTES);
      await carry(piece.length);
      response.write(piece);
      reply.bytes += piece.length;
    }
    reply.doneAt = performance.now();
    return response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    replies,
    close: () => server.close().closeAllConnections(),
  };
}
