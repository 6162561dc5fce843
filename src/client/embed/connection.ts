import { LochanError } from '../../core/errors';
import { CONNECT, type Call, type EmbedApi, type Notice, type Reply } from './protocol';

/** A frame that has loaded greets at once, so a silent one is some other page. */
const GREETING_MILLIS = 15_000;

/** Calls to one page of a frame. They wait in the port until that page has loaded. */
export class Connection {
  readonly #channel = new MessageChannel();
  readonly #pending = new Map<number, { resolve: (value: never) => void; reject: (error: Error) => void }>();
  #count = 0;
  #failure?: LochanError;
  #silence?: ReturnType<typeof setTimeout>;

  constructor(frame: HTMLIFrameElement, url: URL, onNotice: (notice: Notice) => void) {
    const { port1, port2 } = this.#channel;
    port1.onmessage = ({ data }: MessageEvent<Reply>) => {
      clearTimeout(this.#silence);
      if ('type' in data) return onNotice(data);
      const { id, value, failure } = data;
      if (failure) this.#pending.get(id)?.reject(new LochanError(failure.code, failure.message, failure.span));
      else this.#pending.get(id)?.resolve(value as never);
      this.#pending.delete(id);
    };
    const giveUp = (): void => {
      const message = `${url.origin}${url.pathname} does not answer. Check src, and that a sandboxed frame's host allows CORS.`;
      this.close(new LochanError('network', message));
      onNotice({ type: 'failure', detail: { code: 'network', message } });
    };
    const connect = (): void => {
      // The origin of a sandbox has no name.
      const isOpaque =
        origin === 'null' || (frame.hasAttribute('sandbox') && !frame.sandbox.contains('allow-same-origin'));
      frame.contentWindow?.postMessage(CONNECT, isOpaque ? '*' : url.origin, [port2]);
      this.#silence = setTimeout(giveUp, GREETING_MILLIS);
      port1.postMessage({ id: -1, method: 'greet', args: [] } satisfies Call);
    };
    frame.addEventListener('load', connect, { once: true });
  }

  call<Method extends keyof EmbedApi>(
    method: Method,
    ...args: Parameters<EmbedApi[Method]>
  ): ReturnType<EmbedApi[Method]> {
    return new Promise<never>((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const id = this.#count++;
      this.#channel.port1.postMessage({ id, method, args } satisfies Call);
      this.#pending.set(id, { resolve, reject });
    }) as ReturnType<EmbedApi[Method]>;
  }

  close(error: LochanError): void {
    this.#failure = error;
    clearTimeout(this.#silence);
    this.#channel.port1.close();
    for (const { reject } of this.#pending.values()) reject(error);
    this.#pending.clear();
  }
}
