/**
 * The service worker. It keeps each version of the app whole, in a cache of its own. A file in `assets` is named by its
 * content, so a page only ever asks for the workers and the code of its own version, and they stay until it closes.
 */

interface LifeEvent {
  waitUntil(work: Promise<unknown>): void;
}

interface FetchEvent {
  readonly request: Request;
  respondWith(response: Promise<Response>): void;
}

declare const self: {
  readonly registration: ServiceWorkerRegistration;
  readonly clients: { claim(): Promise<void> };
  addEventListener(type: 'install' | 'activate', listener: (event: LifeEvent) => void): void;
  addEventListener(type: 'fetch', listener: (event: FetchEvent) => void): void;
};

/** The build puts this in front. `entry` is the script that this version's page loads. */
declare const APP: { readonly entry: string; readonly files: readonly string[] };

const { scope } = self.registration;
/** Other copies of the app may share the origin. */
const CACHE_PREFIX = `lochan ${scope} `;
const PAGE = 'index.html';
/** How long a slow network may hold up a page that is stored. */
const PATIENCE_MS = 3000;

const isNamedByContent = (path: string): boolean => path.startsWith('assets/');
const newestFirst = async (): Promise<string[]> =>
  (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX)).reverse();
const storedIn = (cacheName: string, path: string): Promise<Response | undefined> =>
  caches.match(scope + path, { cacheName, ignoreVary: true });

async function stored(path: string): Promise<Response | undefined> {
  for (const name of await newestFirst()) {
    const response = await storedIn(name, path);
    if (response) return response;
  }
  return undefined;
}

async function download(path: string): Promise<Response> {
  const response = await fetch(scope + path, { cache: isNamedByContent(path) ? 'default' : 'no-cache' });
  // Some hosts answer for a missing file with their front page.
  const isPage = response.headers.get('Content-Type')?.startsWith('text/html');
  if (!response.ok || (isPage && !path.endsWith('.html'))) throw new Error(`${path} is not on the host.`);
  // A response that remembers a redirect cannot answer a navigation.
  return new Response(response.body, response);
}

/** The page goes in last, so a cache that has it is whole. If this fails, the browser tries again at the next visit. */
async function install(): Promise<void> {
  const name = CACHE_PREFIX + Date.now();
  const cache = await caches.open(name);
  const keep = async (path: string): Promise<void> =>
    cache.put(scope + path, (isNamedByContent(path) && (await stored(path))) || (await download(path)));
  try {
    // Two at a time leave the browser's other connections to the user's queries.
    const paths = APP.files.filter((path) => path !== PAGE).values();
    const keepNext = async (): Promise<void> => {
      for (const path of paths) await keep(path);
    };
    await Promise.all([keepNext(), keepNext()]);
    const page = await download(PAGE);
    if (!(await page.clone().text()).includes(APP.entry)) throw new Error('The host has moved to another version.');
    await cache.put(scope + PAGE, page);
  } catch (error) {
    await caches.delete(name);
    throw error;
  }
}

/** The browser activates a new version only when the pages of the earlier ones have closed. */
async function activate(): Promise<void> {
  let isSuperseded = false;
  for (const name of await newestFirst()) {
    if (isSuperseded) await caches.delete(name);
    else isSuperseded = (await storedIn(name, PAGE)) !== undefined;
  }
  await self.clients.claim();
}

async function hostFirst(request: Request, path: string): Promise<Response> {
  const fromHost = fetch(request);
  const usable = fromHost.then((response) => (response.status < 500 ? response : undefined)).catch(() => undefined);
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  return (await Promise.race([usable, late])) ?? (await stored(path)) ?? fromHost;
}

self.addEventListener('install', (event) => event.waitUntil(install()));
self.addEventListener('activate', (event) => event.waitUntil(activate()));
self.addEventListener('fetch', (event) => {
  const { request } = event;
  // Whether a page may be framed is for the host to say, each time.
  if (request.method !== 'GET' || !request.url.startsWith(scope) || request.destination === 'iframe') return;
  const path = request.url.slice(scope.length).replace(/[?#].*/, '') || PAGE;
  if (isNamedByContent(path)) event.respondWith(stored(path).then((response) => response ?? fetch(request)));
  else if (APP.files.includes(path)) event.respondWith(hostFirst(request, path));
});

export {};
