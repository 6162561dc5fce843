/** Calls between threads, over Comlink. */
import { expose, transferHandlers, wrap, type Endpoint } from 'comlink';
import { LochanError, present, type ErrorCode, type Span } from '../core/errors';
import { errorOfStore, faultOf, type StoreFault } from '../store/faults';

/** How browsers word the TypeError of a failed `import()`. */
const FAILED_IMPORT = /dynamically imported module|module script/;

/** Whatever else is thrown is a fault of ours. */
export function toLochanError(thrown: unknown): LochanError {
  if (thrown instanceof LochanError) return thrown;
  if (thrown instanceof TypeError && FAILED_IMPORT.test(thrown.message)) {
    return new LochanError(
      'network',
      'A part of Lochan could not be downloaded. Check the connection and reload the page.',
    );
  }
  const error = new LochanError('internal', `Internal error: ${String(thrown)}. Please report this.`);
  if (thrown instanceof Error) error.stack = thrown.stack;
  return error;
}

export const cancelled = (): LochanError => new LochanError('cancelled', 'The job was cancelled.');

interface SentError {
  readonly code: ErrorCode;
  readonly message: string;
  readonly span?: Span;
  readonly stack?: string;
  readonly fault?: StoreFault;
}

// Comlink's own handler keeps only an error's name and message.
transferHandlers.set('throw', {
  canHandle: present(transferHandlers.get('throw'), "Comlink's handler of errors").canHandle,
  serialize(thrown) {
    const error = toLochanError((thrown as { value: unknown }).value);
    const { code, message, span, stack } = error;
    return [{ code, message, span, stack, fault: faultOf(error) } satisfies SentError, []];
  },
  deserialize(sent) {
    const { code, message, span, stack, fault } = sent as SentError;
    const error = fault ? errorOfStore(code, message, fault) : new LochanError(code, message, span);
    if (code === 'internal') error.stack = stack;
    throw error;
  },
});

/** Sent back for a call that could not be read. Comlink ignores it, since it has no id. */
const UNREADABLE = 0;

const unreadable = (): LochanError =>
  new LochanError('limit_exceeded', 'A message between threads was too large or too deeply nested to be read.');

/** The other side's errors arrive as LochanErrors, so any other is that of a call that could not be sent. */
function unsent(error: unknown): LochanError {
  if (error instanceof RangeError) return unreadable();
  if ((error as Error).name !== 'DataCloneError') return toLochanError(error);
  return new LochanError(
    'invalid_argument',
    'A value holds a function, a symbol or a proxy, which cannot be sent to a worker. Give plain values.',
  );
}

export function serve(api: object, endpoint: Endpoint): void {
  endpoint.addEventListener('messageerror', () => endpoint.postMessage(UNREADABLE));
  expose(api, endpoint);
}

type Method = (...args: unknown[]) => Promise<unknown>;

/** The calling side of a connection. Calls to a dead thread never settle, so whoever learns of the death cuts it. */
export class Link<Api extends object> {
  readonly remote: Api;
  readonly #pending = new Set<(error: LochanError) => void>();
  #failure?: LochanError;

  constructor(endpoint: Endpoint) {
    const target = wrap<Record<string, Method>>(endpoint);
    // Nothing says which call a lost message was for, so none can be waited for.
    endpoint.addEventListener('messageerror', () => this.#rejectPending(unreadable()));
    endpoint.addEventListener('message', (event) => {
      if ((event as MessageEvent).data === UNREADABLE) this.#rejectPending(unreadable());
    });
    const methods = new Map<string, Method>();
    this.remote = new Proxy({} as Api, {
      get: (_, name) => {
        if (typeof name !== 'string' || name === 'then') return undefined;
        if (!methods.has(name)) methods.set(name, this.#guard(target[name] as Method));
        return methods.get(name);
      },
    });
  }

  /** Rejects every call, under way or still to come. */
  cut(error: LochanError): void {
    this.#failure ??= error;
    this.#rejectPending(error);
  }

  #rejectPending(error: LochanError): void {
    for (const reject of this.#pending) reject(error);
    this.#pending.clear();
  }

  #guard(method: Method): Method {
    return (...args) =>
      new Promise((resolve, reject) => {
        if (this.#failure) return reject(this.#failure);
        this.#pending.add(reject);
        void method(...args)
          .then(resolve, (error) => reject(unsent(error)))
          .finally(() => this.#pending.delete(reject));
      });
  }
}

export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    signal.addEventListener('abort', abort);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** For a call that fails only when the other side is gone, which leaves nothing to cancel, release or tell. */
export const unawaited = (call: Promise<unknown>): void => void call.catch(() => undefined);
