/** Server-Sent Events and polling. Both use `fetch`, which unlike EventSource sends headers and reads no faster than it is asked to. */
import { createParser } from 'eventsource-parser';
import type { Stream } from '../../../catalog/stream';
import { LochanError } from '../../../core/errors';
import { encodeText } from '../../../core/utf8';
import { withKeyId } from '../../../sources/http/keyring';
import { FIRST_CONTACT, get, sleep, textOf, type Reply } from '../../../sources/http/request';
import { describeUrl } from '../../../sources/http/url';
import { urlAt, type Inlet } from './inlet';

const DEFAULT_POLL_SECONDS = 10;
/** A connection that is silent for this long may be dead, and is made anew. */
const SILENCE_MILLIS = 5 * 60_000;

const addressOf = ({ url = '', host }: Stream, inlet: Inlet): string =>
  withKeyId(urlAt(url, inlet.offset()), host.keyId);

export async function poll(stream: Stream, inlet: Inlet): Promise<void> {
  const { signal } = inlet;
  const text = await get({ url: addressOf(stream, inlet), patience: FIRST_CONTACT, signal }, textOf);
  inlet.connected();
  await inlet.receive({ text });
  await sleep((stream.options.seconds ?? DEFAULT_POLL_SECONDS) * 1000, signal);
}

async function readEvents({ headers, body }: Reply, { url = '', options }: Stream, inlet: Inlet): Promise<void> {
  if (!/^text\/event-stream/i.test(headers.get('Content-Type') ?? ''))
    throw new LochanError(
      'network',
      `${describeUrl(url)} does not send text/event-stream. Check the URL, or use POLL.`,
    );
  inlet.connected();
  let full: Promise<void> | undefined;
  const parser = createParser({
    onEvent({ event = 'message', id, data }) {
      if (options.type === undefined || options.type === event)
        full = inlet.receive({ text: data, id: id || undefined });
    },
  });
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  // A cut is an end like any other here: the request must not be repeated with the offset that it began with.
  for (let text; (text = (await reader.read().catch(() => undefined))?.value) !== undefined; await full)
    parser.feed(text);
}

export async function listenToEvents(stream: Stream, inlet: Inlet): Promise<void> {
  const { url = '', options } = stream;
  const headers: Record<string, string> = { Accept: 'text/event-stream' };
  const id = options.offset === undefined && urlAt(url) === url ? inlet.offset() : undefined;
  if (id !== undefined) headers['Last-Event-ID'] = String.fromCharCode(...encodeText(id));
  const request = {
    url: addressOf(stream, inlet),
    headers,
    patience: FIRST_CONTACT,
    silenceMs: SILENCE_MILLIS,
    signal: inlet.signal,
  };
  await get(request, (reply) => readEvents(reply, stream, inlet)).catch((error: unknown) => {
    if (id === undefined || !(error instanceof LochanError) || !error.message.includes('CORS')) throw error;
    throw new LochanError(
      'network',
      `The host of ${describeUrl(url)} does not let pages of other sites send Last-Event-ID (CORS), which resuming needs. ` +
        'Have it allow that header, or put {offset} in the URL.',
    );
  });
  throw new LochanError('network', `The connection to ${describeUrl(url)} has ended.`);
}
