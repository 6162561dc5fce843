import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

interface Quirks {
  ignoreRange?: boolean;
  /** Leaves out the headers that CORS hides by default. */
  hideHeaders?: boolean;
  /** Leaves out Last-Modified too. */
  undated?: boolean;
  /** Ends the connection halfway through the body. */
  cutShort?: boolean;
}

/** Gives `true` where it has answered the request itself. */
export type Habit = (request: IncomingMessage, response: ServerResponse) => Quirks | boolean | undefined;

/** A file host on loopback that can take on the habits of real ones. */
export async function startHost() {
  const files = new Map<string, { bytes: Uint8Array; version: number }>();
  let versions = 0;
  const server = createServer((request, response) => {
    host.requests.push(request);
    const habit = host.habit?.(request, response);
    if (habit === true) return;
    const quirks = habit || {};
    const file = files.get(new URL(request.url, 'http://host').pathname);
    if (!file) return void response.writeHead(404).end();
    const range = !quirks.ignoreRange && /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
    const start = range ? Number(range[1]) : 0;
    const body = file.bytes.subarray(start, range && range[2] ? Number(range[2]) + 1 : undefined);
    if (range && body.length === 0) return void response.writeHead(416).end();
    if (!quirks.undated) response.setHeader('Last-Modified', new Date(1e12 + 1000 * file.version).toUTCString());
    if (!quirks.hideHeaders) {
      response.setHeader('ETag', `"${file.version}"`);
      if (range) response.setHeader('Content-Range', `bytes ${start}-${start + body.length - 1}/${file.bytes.length}`);
    }
    response.writeHead(range ? 206 : 200, { 'Content-Length': body.length });
    host.bytes += body.length;
    if (quirks.cutShort) response.write(body.subarray(0, body.length >> 1), () => response.destroy());
    else response.end(body);
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));

  const host = {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    habit: undefined as Habit | undefined,
    requests: [] as IncomingMessage[],
    bytes: 0,
    publish(path: string, content: Uint8Array | string) {
      files.set(path, { bytes: Buffer.from(content), version: versions++ });
      return host.origin + path;
    },
    remove: (path: string) => files.delete(path),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return host;
}
