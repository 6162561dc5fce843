/** What a route is given, and what it answers. */
import type { Host } from '../broker/gateway';
import type { HttpRequest, HttpResponse } from '../broker/protocol';
import { LochanError, type ErrorCode } from '../core/errors';

export interface Call extends HttpRequest {
  readonly host: Host;
  readonly signal: AbortSignal;
  /** The parts of the path that its route leaves open, decoded. */
  readonly parts: readonly string[];
  readonly search: URLSearchParams;
}

type Handler = (call: Call) => HttpResponse | Promise<HttpResponse>;

export interface Api {
  /** By method and path, as in `GET /job/:id`. A last `*` takes all further parts. The first that fits is called. */
  readonly routes: Readonly<Record<string, Handler>>;
  fail(error: LochanError, status?: number): HttpResponse;
}

export const respond = (
  text: string,
  type = 'application/json',
  headers: HttpResponse['headers'] = {},
): HttpResponse => ({
  status: 200,
  headers: { 'Content-Type': type, ...headers },
  body: new TextEncoder().encode(text),
});

export const respondJson = (value: unknown, status = 200): HttpResponse => ({
  ...respond(JSON.stringify(value)),
  status,
});

export const respondEmpty = (status = 204): HttpResponse => ({ status, headers: {} });

const statuses: Partial<Record<ErrorCode, number>> = {
  already_exists: 409,
  conflict: 409,
  constraint: 409,
  source_changed: 409,
  network: 502,
  source_failed: 502,
  closed: 503,
  storage: 507,
  out_of_memory: 507,
  cancelled: 500,
  internal: 500,
};

/** What a request's path names is not there. A name in its body that is not found makes a bad request instead. */
export class Missing extends LochanError {
  constructor(message: string) {
    super('not_found', message);
  }
}

export const statusOf = (error: LochanError): number =>
  error instanceof Missing ? 404 : (statuses[error.code] ?? 400);
