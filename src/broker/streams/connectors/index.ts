import type { Connector, Stream } from '../../../catalog/stream';
import { generate } from './generator';
import { listenToEvents, poll } from './http';
import type { Inlet } from './inlet';
import { listenToSocket } from './websocket';

export type { Inlet };

/** Each makes one connection. It is called again at once if it returns, and after a wait if it throws. */
export const connectors: Record<Connector, (stream: Stream, inlet: Inlet) => Promise<void>> = {
  websocket: listenToSocket,
  sse: listenToEvents,
  poll,
  generator: generate,
};
