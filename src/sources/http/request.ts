import { LochanError } from '../../core/errors';
import { admit, fetchAdmitted, isGuarded, isRedirect } from './gate';
import { authorize } from './keyring';
import { describeUrl, splitCredentials } from './url';

/** How long a request is kept at. */
export interface Patience {
  /** Tries in all, while the host answers that it is busy. */
  readonly whenBusy: number;
  /** Tries in all, while the connection fails. A CORS refusal looks the same, and trying again never mends that. */
  readonly whenCut: number;
  /** How long the host may send nothing. */
  readonly silenceMs: number;
}

export const FIRST_CONTACT: Patience = { whenBusy: 8, whenCut: 3, silenceMs: 30_000 };
export const KNOWN_HOST: Patience = { whenBusy: 10, whenCut: 10, silenceMs: 30_000 };
export const ONE_LOOK: Patience = { whenBusy: 1, whenCut: 1, silenceMs: 2000 };

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 2000;
export const LONGEST_RETRY_AFTER_MS = 30_000;
const BUSY = [408, 429, 500, 502, 503, 504];

export interface Reply {
  /** 200, 206 or 416. */
  readonly status: number;
  readonly headers: Headers;
  /** Where the request ended, if it was redirected. */
  readonly redirect?: string;
  /** What is left unread is never downloaded. */
  readonly body: ReadableStream<Uint8Array<ArrayBuffer>>;
}

export interface Request {
  readonly url: string;
  /** Both ends are included, as in HTTP. Only this form of a range needs no CORS preflight. */
  readonly range?: readonly [first: number, last?: number];
  readonly headers?: Readonly<Record<string, string>>;
  readonly patience: Patience;
  /** In place of that of `patience`. */
  readonly silenceMs?: number;
  readonly signal: AbortSignal;
}

/** A failure that the next try may not have. Without a status, the connection failed. */
export class Setback extends Error {
  constructor(
    readonly status?: number,
    readonly retryAfter?: string | null,
  ) {
    super();
  }
}

/** Makes a GET and reads its reply. `read` runs again from the start if the connection fails under it. */
export async function get<T>(request: Request, read: (reply: Reply) => Promise<T>): Promise<T> {
  const { patience, signal } = request;
  for (let tries = 1; ; tries++) {
    try {
      return await attempt(request, read);
    } catch (error) {
      if (!(error instanceof Setback)) throw error;
      const asked = retryAfterMs(error.retryAfter);
      if (tries >= (error.status ? patience.whenBusy : patience.whenCut) || asked > LONGEST_RETRY_AFTER_MS) {
        throw error.status ? refusal(request.url, error.status) : await explainFailure(request);
      }
      await sleep(Math.max(asked, backOffMs(tries)), signal);
    }
  }
}

async function attempt<T>(request: Request, read: (reply: Reply) => Promise<T>): Promise<T> {
  await admit(request.url, request.signal);
  const { url, headers, redirect } = await authorize(request.url);
  const patience = { ...request.patience, silenceMs: request.silenceMs ?? request.patience.silenceMs };
  Object.assign(headers, request.headers);
  if (request.range) headers.Range = `bytes=${request.range[0]}-${request.range[1] ?? ''}`;
  const ending = new AbortController();
  const signal = AbortSignal.any([request.signal, ending.signal]);
  let cut = false;

  async function hear<Heard>(promise: Promise<Heard>): Promise<Heard> {
    const timer = setTimeout(() => ending.abort(silent(url, patience)), patience.silenceMs);
    try {
      return await promise;
    } catch (error) {
      cut = true;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  try {
    const response = await fetchAdmitted(url, { headers, redirect, signal }, hear);
    const { status } = response;
    if (redirect === 'manual' && isRedirect(response)) {
      const message = `${describeUrl(url)} redirects, and only the header Authorization is safe to send then. Give the URL that it leads to.`;
      throw new LochanError('network', message);
    }
    if (BUSY.includes(status)) throw new Setback(status, response.headers.get('Retry-After'));
    if (!response.ok && !(status === 416 && request.range)) throw refusal(request.url, status);
    const reader = response.body?.getReader();
    const body = new ReadableStream<Uint8Array<ArrayBuffer>>(
      {
        async pull(controller) {
          const next = reader && (await hear(reader.read()));
          if (next?.value) controller.enqueue(next.value);
          else controller.close();
        },
      },
      { highWaterMark: 0 },
    );
    return await read({
      status,
      headers: response.headers,
      body,
      redirect: response.url && response.url !== url ? response.url : undefined,
    });
  } catch (error) {
    signal.throwIfAborted();
    throw cut ? new Setback() : error;
  } finally {
    ending.abort();
  }
}

export const textOf = async ({ body }: Reply): Promise<string> => new Response(body).text();

export const silent = (url: string, { silenceMs }: Patience): LochanError =>
  new LochanError(
    'network',
    `The host of ${describeUrl(url)} sent nothing for ${silenceMs / 1000} seconds. Try again later.`,
  );

export const backOffMs = (tries: number): number =>
  Math.min(FIRST_WAIT_MS * 2 ** (tries - 1), LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);

export function retryAfterMs(header: string | null | undefined): number {
  if (!header) return 0;
  return (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}

export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const cancel = (): void => {
      clearTimeout(timer);
      reject(signal.reason);
    };
    const timer = setTimeout(() => {
      signal.removeEventListener('abort', cancel);
      resolve();
    }, ms);
    signal.addEventListener('abort', cancel, { once: true });
  });
}

function refusal(url: string, status: number): LochanError {
  const name = describeUrl(url);
  if (status === 404 || status === 410) {
    return new LochanError('not_found', `${name} was not found (HTTP ${status}). Check the URL.`);
  }
  const advice =
    status === 401 || status === 403 || (status === 400 && url.includes('#'))
      ? `It is private, or the link has expired.${url.includes('#') ? ' Check the keys, and for a bucket the region.' : ''}`
      : status === 429
        ? 'It has had too many requests; try again later.'
        : status >= 500
          ? 'Try again later.'
          : 'Check the URL.';
  return new LochanError('network', `The host refused ${name} (HTTP ${status}). ${advice}`);
}

/**
 * A page is not told why a fetch failed. But a host that answers a request exempt from CORS is up, and refusing. Such a
 * request follows any redirect, so a workspace that may not contact every host makes none.
 */
async function explainFailure({ url, patience, signal }: Request): Promise<LochanError> {
  const answers =
    patience === FIRST_CONTACT &&
    !isGuarded() &&
    (await fetch(splitCredentials(url).url, {
      method: 'HEAD',
      mode: 'no-cors',
      cache: 'no-store',
      signal: AbortSignal.any([signal, AbortSignal.timeout(ONE_LOOK.silenceMs)]),
    }).then(
      (response) => response.type === 'opaque',
      () => false,
    ));
  signal.throwIfAborted();
  const name = describeUrl(url);
  if (answers) {
    return new LochanError(
      'network',
      `The host of ${name} does not let pages of other sites read it (CORS). ` +
        `Have it send Access-Control-Allow-Origin${url.includes('#') ? ' and allow the headers of the keys' : ''}, ` +
        'or download the file and add it from disk.' +
        (new URL(url).hostname.endsWith('.amazonaws.com') ? ' A wrong region looks the same.' : ''),
    );
  }
  const isMixed = url.startsWith('http:') && globalThis.location?.protocol === 'https:';
  const advice = isMixed
    ? 'A page served over https cannot read an http URL.'
    : `Check the URL and the connection${isGuarded() ? ', and that its host allows other sites (CORS)' : ''}.`;
  return new LochanError('network', `${name} could not be reached. ${advice}`);
}
