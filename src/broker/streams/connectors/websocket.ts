import type { Stream } from '../../../catalog/stream';
import { LochanError } from '../../../core/errors';
import { decodeText } from '../../../core/utf8';
import { admit } from '../../../sources/http/gate';
import { keyring } from '../../../sources/http/keyring';
import { describeUrl } from '../../../sources/http/url';
import { OFFSET_MARK, urlAt, type Inlet } from './inlet';

type Data = string | ArrayBuffer | Uint8Array;

/** The form of WebSocket that reads no faster than it is asked to. Not every browser has it. */
declare const WebSocketStream:
  | (new (
      url: string,
      options: { signal: AbortSignal },
    ) => {
      readonly opened: Promise<{ readable: ReadableStream<Data>; writable: WritableStream<string> }>;
      readonly closed: Promise<unknown>;
      close(): void;
    })
  | undefined;

interface Connection {
  readonly url: string;
  readonly greeting?: string;
  /** The source can send again what follows an offset. */
  readonly resumes: boolean;
}

/** How far a connection came. */
type Ending = 'refused' | 'closed' | 'left';

const receive = (inlet: Inlet, data: Data): ReturnType<Inlet['receive']> =>
  inlet.receive({ text: typeof data === 'string' ? data : decodeText(new Uint8Array(data)) });

async function pull(
  Socket: NonNullable<typeof WebSocketStream>,
  { url, greeting }: Connection,
  inlet: Inlet,
): Promise<Ending> {
  const { signal } = inlet;
  const socket = new Socket(url, { signal });
  const [[opening]] = [await Promise.allSettled([socket.opened]), Promise.allSettled([socket.closed])];
  if (opening.status === 'rejected') return 'refused';
  inlet.connected();
  const { readable, writable } = opening.value;
  // A browser tells nothing of why a socket failed.
  await Promise.allSettled([
    greeting !== undefined && writable.getWriter().write(greeting),
    readable.pipeTo(new WritableStream({ write: (data) => receive(inlet, data) }), { signal }),
  ]);
  return 'closed';
}

/** A plain WebSocket cannot be slowed, so one that can resume is left until there is room again. */
function listen({ url, greeting, resumes }: Connection, inlet: Inlet): Promise<Ending> {
  return new Promise((resolve) => {
    const socket = new WebSocket(url);
    let ending: Ending = 'refused';
    function end(room?: unknown): void {
      socket.onmessage = socket.onclose = null;
      inlet.signal.removeEventListener('abort', end);
      socket.close();
      resolve(room instanceof Promise ? room.then(() => 'left') : ending);
    }
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      ending = 'closed';
      inlet.connected();
      if (greeting !== undefined) socket.send(greeting);
    };
    socket.onmessage = ({ data }: MessageEvent<Data>) => {
      const room = receive(inlet, data);
      if (room && resumes) end(room);
    };
    socket.onerror = () => undefined;
    socket.onclose = end;
    inlet.signal.addEventListener('abort', end);
  });
}

/** A socket takes no headers, so a password goes back into its URL. */
function withPassword(address: string, { keyId = '' }: Stream['host']): string {
  const basic = keyring.get(keyId)?.headers?.authorization;
  if (!basic) return address;
  const bytes = atob(basic.replace('Basic ', ''));
  const escaped = bytes.replace(/\W/g, (byte, at) =>
    at === bytes.indexOf(':') ? byte : `%${byte.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
  return address.replace('://', `://${escaped}@`);
}

export async function listenToSocket({ url = '', host, options }: Stream, inlet: Inlet): Promise<void> {
  const offset = inlet.offset();
  const connection = {
    url: withPassword(urlAt(url, offset), host),
    greeting: options.subscribe?.replace(OFFSET_MARK, () => offset ?? 'null'),
    resumes: `${url} ${options.subscribe}`.search(OFFSET_MARK) >= 0,
  };
  await admit(connection.url, inlet.signal);
  // Its own errors show the whole URL.
  const ending = await (
    typeof WebSocketStream === 'undefined' ? listen(connection, inlet) : pull(WebSocketStream, connection, inlet)
  ).catch(() => 'refused');
  if (ending === 'left') return;
  const isMixed = url.startsWith('ws:') && globalThis.location?.protocol === 'https:';
  const advice = isMixed ? 'A page served over https needs a wss URL.' : 'Check the URL and the connection.';
  const name = describeUrl(url);
  throw new LochanError(
    'network',
    ending === 'closed' ? `The connection to ${name} has ended.` : `${name} could not be reached. ${advice}`,
  );
}
