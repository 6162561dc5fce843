/** Forwards the page's queries to one Trino, which sends no CORS headers and so cannot be asked by a page directly. */
import { createHash } from 'node:crypto';
import { request as requestHttp, type IncomingHttpHeaders } from 'node:http';
import { request as requestHttps } from 'node:https';
import { pipeline } from 'node:stream';
import { refuse, type Handler } from './http';
import type { Offer } from './server';

/** Queries and their pages, and nothing else of the server. */
const STATEMENTS = /^v1\/statement(\/[\w-]+)*$/;
/** Cookies stay behind: those of localhost belong to every program that has ever listened there. */
const LOCAL_HEADERS = /^(host|cookie|connection|origin|referer|sec-.*)$/;
/** A request for a password would make the browser ask for one. */
const RETURNED_HEADERS = /^(content-(type|encoding|length)|retry-after)$/;

const keeping = (headers: IncomingHttpHeaders, keeps: (name: string) => boolean): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => keeps(name)));

export function offerTrino(address: string): Offer & { readonly path: string } {
  if (!/^https?:\/\/[^@?#]+$/i.test(address) || !URL.canParse(address))
    throw new Error(
      '--trino takes an address such as http://localhost:8080, without a password. Give that in the workbench.',
    );
  const root = new URL(address.replace(/\/*$/, '/'));
  // A source's keys go to its address, so no two servers may ever have the same one.
  const base = `/trino/${createHash('sha256').update(root.href).digest('hex').slice(0, 16)}/`;
  const send = root.protocol === 'https:' ? requestHttps : requestHttp;

  const handle: Handler = (request, response, { pathname }) => {
    if (!pathname.startsWith('/trino/')) return false;
    if (!pathname.startsWith(base))
      return refuse(response, 404, `This is not the Trino that Lochan was started with. That one is at ${base}.`);
    const path = pathname.slice(base.length);
    if (!STATEMENTS.test(path)) return refuse(response, 404, 'Only queries are forwarded to Trino.');
    const headers = keeping(request.headers, (name) => !LOCAL_HEADERS.test(name));
    const forwarded = send(new URL(path, root), { method: request.method, headers }, (reply) => {
      // Whatever comes back must not run as a page on the origin that holds the user's workspace.
      response.setHeader('Content-Security-Policy', 'sandbox');
      response.writeHead(
        reply.statusCode ?? 502,
        keeping(reply.headers, (name) => RETURNED_HEADERS.test(name)),
      );
      pipeline(reply, response, (error) => error && forwarded.destroy());
    });
    forwarded.on('error', (error: NodeJS.ErrnoException) => {
      if (response.headersSent) response.destroy();
      else refuse(response, 502, `${root.origin} could not be reached (${error.code ?? error.message}).`);
    });
    response.on('close', () => response.writableFinished || forwarded.destroy());
    request.pipe(forwarded);
    return true;
  };
  return { handle, path: base, meta: { trino: base } };
}
