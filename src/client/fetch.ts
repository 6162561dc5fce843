import type { Broker } from '../broker/broker';
import { unawaited, unlessAborted } from '../broker/link';
import { newId } from '../core/ids';

/** Only the path and the query of a URL count, and no request leaves the tab. */
const BASE = 'http://lochan.invalid';

export const fetchFrom =
  (broker: Broker): typeof fetch =>
  async (input, init) => {
    const request = new Request(input instanceof Request ? input : new URL(input, BASE), init);
    const { method, url, headers, signal } = request;
    // Reading a request's body takes longer than a small query does.
    const text = typeof init?.body === 'string' ? init.body.toWellFormed() : await request.text();
    signal.throwIfAborted();
    const id = newId();
    const answered = broker.fetch({ id, method, url, contentType: headers.get('Content-Type') ?? '', body: text });
    const { body, ...head } = await unlessAborted(answered, signal).catch((error: unknown) => {
      if (signal.aborted) unawaited(broker.cancel(id));
      throw error;
    });
    return new Response(body, head);
  };
