import { newId } from '../core/ids';
import type { Spawn } from './threads';
import { WORKER_URLS, type Asset } from './worker-urls';

/** A worker's script must have the page's origin, but a script of that origin may import any other. */
function startWorker(url: URL, name: string): Worker {
  if (url.origin === self.origin) return new Worker(url, { type: 'module', name });
  const script = `import ${JSON.stringify(url.href)};`;
  // A sandbox's origin is the same as no other, not even that of its own Blobs. WebKit does not mind that, and
  // there a worker from a data URL could read no file.
  if (self.origin === 'null' && !navigator.vendor.startsWith('Apple'))
    return new Worker(`data:text/javascript,${encodeURIComponent(script)}`, { type: 'module', name });
  const shim = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  const worker = new Worker(shim, { type: 'module', name });
  // WebKit looks up a sandboxed worker's origin by this URL while it starts.
  for (const type of ['message', 'error'])
    worker.addEventListener(type, () => URL.revokeObjectURL(shim), { once: true });
  return worker;
}

function locate(asset: Asset, assetsUrl: string | URL | undefined): URL {
  const url = new URL(asset.url, location.href);
  if (assetsUrl === undefined) return url;
  const folder = new URL(String(assetsUrl).replace(/(?<=[^/])$/, '/'), location.href);
  return new URL(asset.path ?? url.pathname.split('/').slice(-2).join('/'), folder);
}

/**
 * Spawns Web Workers. A browser tells of a worker's uncaught errors but not of its end, so each holds a Web Lock of its
 * own name for life and says when it has it. Whoever gets that lock next has outlived the worker.
 */
export const spawnWorkers =
  (assetsUrl?: string | URL): Spawn =>
  (role, onDeath) => {
    const url = locate(WORKER_URLS[role], assetsUrl);
    const { wasm } = WORKER_URLS;
    const name = `lochan-${role}-${newId()}${wasm ? ` ${locate(wasm, assetsUrl).href}` : ''}`;
    const worker = startWorker(url, name);
    let ended = false;
    const die = (reason: string): void => (ended ? undefined : onDeath(reason));
    worker.addEventListener('error', (event) => {
      event.preventDefault();
      die(
        event.message
          ? `a worker crashed (${event.message}).`
          : `the worker ${url.href} could not be loaded. Check that the built files are there, or set assetsUrl.`,
      );
    });
    worker.addEventListener('message', function watch({ data }) {
      if (data !== name) return;
      worker.removeEventListener('message', watch);
      void navigator.locks.request(name, () => die('a worker was ended, perhaps for lack of memory.'));
    });
    return {
      endpoint: worker,
      end() {
        ended = true;
        worker.terminate();
      },
    };
  };
