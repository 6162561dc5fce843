import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import send from 'send';
import { escapeMarkup } from '../core/markup';
import { refuse, type Handler } from './http';

/** Something of the user's that the server offers to its own page, and to no other. */
export interface Offer {
  readonly handle: Handler;
  /** Tells the page of it, as `<meta name="lochan-NAME" content="VALUE">`. */
  readonly meta?: Readonly<Record<string, string>>;
}

export interface ServerOptions {
  /** The folder of the built site. */
  readonly site: string;
  readonly port: number;
  readonly offers: readonly Offer[];
}

/** Any site can point a name of its own at 127.0.0.1, and would then count as this origin. */
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** A program that is not a browser sends neither header. */
const isFromOwnPage = ({ headers }: IncomingMessage, url: URL): boolean =>
  (headers.origin ?? url.origin) === url.origin &&
  ['same-origin', 'none'].includes(String(headers['sec-fetch-site'] ?? 'none'));

async function sendPage(response: ServerResponse, { site, offers }: ServerOptions): Promise<void> {
  const page = await readFile(join(site, 'index.html'), 'utf8');
  const tags = offers
    .flatMap(({ meta = {} }) => Object.entries(meta))
    .map(([name, value]) => `<meta name="lochan-${name}" content="${escapeMarkup(value)}" />`);
  response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', 'Cache-Control': 'no-cache' });
  response.end(page.replace('</head>', (end) => tags.join('') + end));
}

async function answer(request: IncomingMessage, response: ServerResponse, options: ServerOptions): Promise<unknown> {
  const { host = '' } = request.headers;
  if (!LOOPBACK.test(host)) return refuse(response, 403, 'Lochan answers only to localhost.');
  const address = `http://${host}${request.url}`;
  if (!request.url?.startsWith('/') || !URL.canParse(address)) return refuse(response, 400, 'This is not a path.');
  const url = new URL(address);
  response.setHeader('X-Content-Type-Options', 'nosniff');
  if (options.offers.length > 0) {
    // A page that embedded the workbench could read what is offered through it.
    response.setHeader('Content-Security-Policy', "frame-ancestors 'self'");
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin');
  }
  const isRead = request.method === 'GET' || request.method === 'HEAD';
  if (isRead && ['/', '/index.html'].includes(url.pathname)) return sendPage(response, options);
  if (!isFromOwnPage(request, url)) {
    if (options.offers.length > 0) return refuse(response, 403, 'Lochan answers only its own page.');
  } else {
    for (const { handle } of options.offers) if (await handle(request, response, url)) return undefined;
  }
  if (!isRead) return refuse(response, 405, 'Files can only be read.');
  return send(request, url.pathname, { root: options.site, index: false }).pipe(response);
}

/** Serves the workbench on loopback. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const server = createServer((request, response) => {
    answer(request, response, options).catch((error: Error) => {
      if (response.headersSent) response.destroy(error);
      else refuse(response, 500, error.message);
    });
  });
  await once(server.listen(options.port, '127.0.0.1'), 'listening');
  return server;
}
