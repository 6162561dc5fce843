import type { IncomingMessage, ServerResponse } from 'node:http';

/** One part of the server. It resolves to whether the request was its to answer. */
export type Handler = (request: IncomingMessage, response: ServerResponse, url: URL) => boolean | Promise<boolean>;

export function refuse(response: ServerResponse, status: number, reason: string): true {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${reason}\n`);
  return true;
}
