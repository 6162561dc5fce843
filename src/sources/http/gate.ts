/** Every request and socket of a worker passes here first, so that a workspace reaches only the hosts that it may. */
import { LochanError } from '../../core/errors';
import { originOf, placeOf } from '../../core/places';

export interface Guard {
  mayContact(place: string, signal: AbortSignal): Promise<boolean>;
  /** Where a URL that redirects ends. Nothing, if that may not be found out. */
  follow(url: string, headers: Record<string, string>, signal: AbortSignal): Promise<string | undefined>;
}

interface Asking {
  readonly headers: Record<string, string>;
  readonly redirect: RequestRedirect;
  readonly signal: AbortSignal;
}

/** As many as a browser follows. */
const MOST_REDIRECTS = 20;

let guard: Guard | undefined;
const admitted = new Set<string>();

/** From now on, `given` decides for this worker. Without it, every host may be contacted. */
export function guardHosts(given: Guard | undefined): void {
  guard = given;
  admitted.clear();
}

export const isGuarded = (): boolean => guard !== undefined;

/** Resolves if the host of a URL may be contacted, which may wait for the user. */
export async function admit(url: string, signal: AbortSignal): Promise<void> {
  const place = guard && placeOf(url);
  if (!place || admitted.has(place)) return;
  if (!(await guard?.mayContact(place, signal)))
    throw new LochanError('network', `This workspace may not contact ${place}.`);
  admitted.add(place);
}

export const isRedirect = ({ type, status }: Response): boolean =>
  type === 'opaqueredirect' || (status >= 300 && status < 400);

/**
 * Fetches a URL that was admitted, and admits each address that it redirects to before going there. `hear` is put around
 * the waits for a host, and not around those for the user.
 */
export async function fetchAdmitted(
  url: string,
  { headers, redirect, signal }: Asking,
  hear: (reply: Promise<Response>) => Promise<Response>,
): Promise<Response> {
  const guide = redirect === 'follow' ? guard : undefined;
  for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
    // Chromium's cache lets requests for one URL through one at a time.
    const response = await hear(
      fetch(url, { headers, redirect: guide ? 'manual' : redirect, signal, cache: 'no-store' }),
    );
    if (!guide || !isRedirect(response)) return response;
    const from = originOf(url);
    const next = response.headers.get('Location') ?? (await guide.follow(url, headers, signal));
    if (!next) throw new LochanError('network', `${from} redirects to a host that this workspace may not contact.`);
    url = new URL(next, url).href;
    await admit(url, signal);
    if (originOf(url) !== from)
      headers = Object.fromEntries(Object.entries(headers).filter(([name]) => name.toLowerCase() !== 'authorization'));
  }
  throw new LochanError('network', `${originOf(url)} redirects without end.`);
}
