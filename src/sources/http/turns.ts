/** Each worker keeps its own count. */
const REQUESTS_PER_HOST = 4;

const hosts = new Map<string, { running: number; waiting: Set<() => void> }>();

/** Runs a request once few enough others to its host are under way. */
export async function inTurn<T>(url: string, signal: AbortSignal, request: () => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  const { origin } = new URL(url);
  const host = hosts.get(origin) ?? { running: 0, waiting: new Set() };
  hosts.set(origin, host);
  if (host.running < REQUESTS_PER_HOST) host.running++;
  else await wait(host.waiting, signal);
  try {
    return await request();
  } finally {
    const [next] = host.waiting;
    if (next) next();
    else if (--host.running === 0) hosts.delete(origin);
  }
}

function wait(waiting: Set<() => void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const leave = (): void => {
      waiting.delete(leave);
      signal.removeEventListener('abort', leave);
      if (signal.aborted) reject(signal.reason);
      else resolve();
    };
    waiting.add(leave);
    signal.addEventListener('abort', leave);
  });
}
