/** A long computation that yields wherever it may be paused. Whoever drives it decides whether it is. */
export type Work<T = void> = Generator<void, T, void>;

/** Rows that take well under a turn in TypeScript, and far longer than reading the clock does in Wasm. */
export const STEP_ROWS = 1 << 12;

/** Goes through `count` rows a stretch at a time. A single stretch is no reason to yield. */
export function* inSteps(count: number, step: (from: number, to: number) => unknown, size = STEP_ROWS): Work {
  for (let from = 0; from < count; from += size) {
    step(from, Math.min(count, from + size));
    if (count > size) yield;
  }
}

/** Does all of the work at once. */
export function complete<T>(work: Work<T>): T {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

/** A new channel costs far more than a message does. */
const spareChannels: MessageChannel[] = [];

export function nextTask(): Promise<void> {
  // Not the one that was used last: Node empties a port before it looks at any other.
  const [channel = new MessageChannel()] = spareChannels.splice(0, spareChannels.length > 1 ? 1 : 0);
  // Unlike a timer, a message is never delayed; unlike a resolved promise, it lets other messages go first.
  return new Promise((resolve) => {
    // Only once, since a port that listens would keep Node from ending.
    channel.port1.addEventListener('message', () => (spareChannels.push(channel), resolve()), { once: true });
    channel.port1.start();
    channel.port2.postMessage(null);
  });
}

/** Work that is no query, such as an import, runs this long before it lets queries in. */
const SLICE_MILLIS = 8;

/** Does all of the work, and lets the thread's other tasks run meanwhile. */
export async function inSlices<T>(work: Work<T>, signal?: AbortSignal): Promise<T> {
  for (let end = performance.now() + SLICE_MILLIS; ;) {
    const { done, value } = work.next();
    if (done) return value;
    if (performance.now() < end) continue;
    await nextTask();
    signal?.throwIfAborted();
    end = performance.now() + SLICE_MILLIS;
  }
}
