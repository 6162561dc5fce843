/*
 * A worker learns of its code one import at a time, and on a slow link each is a round trip. So all of it is asked for at
 * once, into the browser's cache. The build also makes this a script of its own, which runs before the rest has come.
 */

/** So that the manifest and the page's own code still find a connection. */
const AT_ONCE = 4;

const isKept = ({ headers }: Response): boolean =>
  !headers.get('Cache-Control')?.includes('no-store') &&
  (headers.has('ETag') || /max-age=[1-9]/.test(headers.get('Cache-Control') ?? ''));

async function fetchEngine(): Promise<void> {
  // Browsers cache nothing for a sandbox.
  if (origin === 'null') return;
  const paths = (document.querySelector<HTMLMetaElement>('meta[name=engine-files]')?.content.split(' ') ?? []).values();
  async function fetchNext(): Promise<void> {
    for (const path of paths) {
      const response = await fetch(path);
      if (!isKept(response)) return response.body?.cancel();
      await response.arrayBuffer();
    }
  }
  // What fails here fails again in a worker, which tells why.
  await Promise.allSettled(Array.from({ length: AT_ONCE }, fetchNext));
}

let fetching: Promise<void> | undefined;

export const headStart = (): Promise<void> => (fetching ??= fetchEngine());

new IntersectionObserver((entries) => entries.some(({ isIntersecting }) => isIntersecting) && headStart()).observe(
  document.documentElement,
);
