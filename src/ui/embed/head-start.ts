/*
 * A browser learns of code one import at a time, and on a slow link each is a round trip. So what embed.html lists is
 * asked for at once, into the cache. The build also makes this a script of its own, which runs before the rest has come.
 */

/** The lists have the largest files first. Those keep the link busy, while the small ones wait their turn. */
const URGENT_FILES = 2;

const isKept = ({ headers }: Response): boolean =>
  !headers.get('Cache-Control')?.includes('no-store') &&
  (headers.has('ETag') || /max-age=[1-9]/.test(headers.get('Cache-Control') ?? ''));

async function fetchAhead(path: string, index: number): Promise<unknown> {
  const response = await fetch(path, { priority: index < URGENT_FILES ? 'high' : 'low' });
  return isKept(response) ? response.arrayBuffer() : response.body?.cancel();
}

const fetching = new Map<string, Promise<unknown>>();

/** Resolves when a part's files are cached. What fails here fails again where it is imported, which tells why. */
export function headStart(part: 'engine' | 'view' | 'drawing'): Promise<unknown> {
  // Browsers cache nothing for a sandbox.
  const list = origin === 'null' ? null : document.querySelector<HTMLMetaElement>(`meta[name=${part}-files]`);
  const fetched = fetching.get(part) ?? Promise.allSettled(list?.content.split(' ').map(fetchAhead) ?? []);
  fetching.set(part, fetched);
  return fetched;
}

const sight = new IntersectionObserver(
  (entries) => entries.some((entry) => entry.isIntersecting) && headStart('engine'),
);
sight.observe(document.documentElement);
