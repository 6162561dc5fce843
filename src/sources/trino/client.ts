/** Trino's client protocol: a POST starts a query, each reply names the next page, and a DELETE of that ends it. */
import { LochanError, type ErrorCode } from '../../core/errors';
import type { Host } from '../host-options';
import { admit, isRedirect } from '../http/gate';
import { authorize, withKeyId } from '../http/keyring';
import { backOffMs, LONGEST_RETRY_AFTER_MS, retryAfterMs, sleep, type Patience } from '../http/request';
import { describeUrl } from '../http/url';

export interface Connection {
  readonly url: string;
  readonly host: Host;
  readonly patience: Patience;
  readonly signal: AbortSignal;
}

export interface TypeSignature {
  readonly rawType: string;
  readonly arguments: readonly (
    | { readonly kind: 'LONG'; readonly value: number }
    | { readonly kind: 'TYPE'; readonly value: TypeSignature }
    | {
        readonly kind: 'NAMED_TYPE';
        readonly value: { readonly fieldName?: { readonly name: string }; readonly typeSignature: TypeSignature };
      }
  )[];
}

interface Failure {
  readonly message: string;
  readonly errorName: string;
  readonly errorType: string;
}

export interface Page {
  readonly id: string;
  readonly nextUri?: string;
  readonly columns?: readonly { readonly name: string; readonly typeSignature: TypeSignature }[];
  readonly data?: readonly (readonly unknown[])[];
  readonly error?: Failure;
  readonly byteCount: number;
}

const STATEMENTS = '/v1/statement';
const BUSY = [429, 502, 503, 504];
/** Trino answers every request within seconds, with or without rows. */
const SILENCE_MS = 30_000;
const LONGEST_EXCUSE = 200;

function codeOf({ errorName, errorType }: Failure): ErrorCode {
  if (/^(CATALOG|SCHEMA|TABLE)_NOT_FOUND$/.test(errorName)) return 'not_found';
  if (errorName === 'NUMERIC_VALUE_OUT_OF_RANGE') return 'overflow';
  if (errorType === 'INSUFFICIENT_RESOURCES') return 'limit_exceeded';
  return errorType === 'USER_ERROR' ? 'invalid_query' : 'source_failed';
}

/** Trino is up, and one query has failed in it. */
export class QueryFailure extends LochanError {
  constructor(failure: Failure) {
    super(codeOf(failure), `Trino answered ${failure.errorName}: ${failure.message.replace(/^line \d+:\d+: /, '')}`);
  }
}

const down = ({ url }: Pick<Connection, 'url'>, what: string): LochanError =>
  new LochanError('network', `Trino at ${describeUrl(url)} ${what}`);

/**
 * Behind a proxy, Trino names its pages by an address that the page cannot reach. So only their paths are taken, and
 * the credentials go to no other host than the source's.
 */
function pathOf(nextUri: string, connection: Connection): string {
  const start = nextUri.indexOf(`${STATEMENTS}/`);
  if (start < 0) throw down(connection, `named a next page that is not under ${STATEMENTS}.`);
  return nextUri.slice(start);
}

/** Gives nothing where the connection fails. */
async function send(
  { url, host, signal }: Connection,
  method: string,
  path: string,
  body?: string,
): Promise<{ response: Response; bytes: ArrayBuffer } | undefined> {
  const address = url.replace(/\/*$/, '') + path;
  await admit(address, signal);
  const { headers: secrets } = await authorize(withKeyId(address, host.keyId));
  // Without a name, Trino takes the one that the credentials prove.
  const user = host.user ?? (secrets.authorization ? undefined : 'lochan');
  const headers = {
    ...(user && { 'x-trino-user': user }),
    'x-trino-source': 'lochan',
    ...secrets,
    'x-trino-time-zone': 'UTC',
    // Otherwise times are rounded to milliseconds.
    'x-trino-client-capabilities': 'PARAMETRIC_DATETIME',
  };
  try {
    const ending = AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]);
    const response = await fetch(address, {
      method,
      headers,
      body,
      signal: ending,
      redirect: 'manual',
      cache: 'no-store',
    });
    return { response, bytes: await response.arrayBuffer() };
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof TypeError) return undefined;
    throw down({ url }, `did not answer within ${SILENCE_MS / 1000} seconds.`);
  }
}

function refusal(connection: Connection, response: Response, text: string): LochanError {
  const { status, headers } = response;
  if (isRedirect(response)) return down(connection, 'redirects. Give the address that it leads to.');
  const excuse = headers.get('Content-Type')?.startsWith('text/plain') ? text.trim().slice(0, LONGEST_EXCUSE) : '';
  if (BUSY.includes(status)) return down(connection, `is down or busy (HTTP ${status}). ${excuse}`.trim());
  const advice = status === 401 || status === 403 ? 'Check the user and the password.' : 'Check the address.';
  return down(connection, `refused the request (HTTP ${status}${excuse && `: ${excuse}`}). ${advice}`);
}

function pageIn(text: string): Omit<Page, 'byteCount'> | undefined {
  try {
    const page = JSON.parse(text) as Page | null;
    return typeof page?.id === 'string' ? page : undefined;
  } catch {
    return undefined;
  }
}

/** A page may be asked for again, and the queries that we send change nothing, so any request may be repeated. */
async function ask(connection: Connection, path: string, sql?: string): Promise<Page> {
  const { patience, signal } = connection;
  for (let tries = 1; ; tries++) {
    const reply = await send(connection, sql ? 'POST' : 'GET', path, sql);
    const wait = retryAfterMs(reply?.response.headers.get('Retry-After'));
    if (reply) {
      const { response, bytes } = reply;
      const text = new TextDecoder().decode(bytes);
      if (response.status === 200) {
        const page = pageIn(text);
        if (page) return { ...page, byteCount: bytes.byteLength };
        throw down(connection, 'answered with something else than Trino does. Check the address.');
      }
      if (!BUSY.includes(response.status) || tries >= patience.whenBusy || wait > LONGEST_RETRY_AFTER_MS)
        throw refusal(connection, response, text);
    } else if (tries >= patience.whenCut) {
      const advice = 'A page can reach it only through a proxy on its own origin, such as npx lochan --trino URL.';
      throw down(connection, `could not be reached. Check that it runs. ${advice}`);
    }
    await sleep(Math.max(wait, backOffMs(tries)), signal);
  }
}

/** The pages of a query's result. Leaving early, for whatever reason, ends the query in Trino. */
export async function* pagesOf(connection: Connection, sql: string): AsyncGenerator<Page> {
  let next: string | undefined;
  try {
    do {
      const page: Page = await (next ? ask(connection, next) : ask(connection, STATEMENTS, sql));
      next = page.nextUri && pathOf(page.nextUri, connection);
      if (page.error?.errorName.startsWith('SERVER_')) throw down(connection, `is not ready. ${page.error.message}`);
      if (page.error) throw new QueryFailure(page.error);
      yield page;
    } while (next);
  } finally {
    // Where this does not arrive, Trino abandons the query by itself after some minutes.
    if (next)
      void Promise.allSettled([send({ ...connection, signal: AbortSignal.timeout(SILENCE_MS) }, 'DELETE', next)]);
  }
}
