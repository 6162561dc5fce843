import { createServer } from 'node:http';
import { WebSocketServer } from 'ws';

/**
 * A log of messages on loopback, numbered from 1. `/ws` and `/sse` send those after the client's offset, less `overlap`,
 * and then new ones as they come. `/poll` gives the last `window` of them, newest first.
 * `/ws/once` sends them all to its first client, and closes.
 */
export async function serveFeed({ overlap = 0, window = 5 } = {}) {
  const log: string[] = [];
  const clients = new Set<{ next: number; send(text: string, id: number): void; cut(): void }>();
  const requests: { path: string; after: string | null; authorization?: string; greeting?: string }[] = [];

  function flush() {
    for (const client of clients) while (client.next < log.length) client.send(log[client.next++], client.next);
  }

  function admit(request, connection, send, cut, greeting?) {
    const url = new URL(request.url, 'http://feed');
    const after = request.headers['last-event-id'] ?? url.searchParams.get('after');
    requests.push({ path: url.pathname, after, authorization: request.headers.authorization, greeting });
    const client = { next: Math.max(0, Number(after) - overlap), send, cut };
    clients.add(client);
    connection.on('close', () => clients.delete(client));
    flush();
  }

  const server = createServer((request, response) => {
    response.setHeader('Access-Control-Allow-Origin', '*');
    if (!request.url.startsWith('/sse/plain'))
      response.setHeader('Access-Control-Allow-Headers', 'last-event-id, authorization');
    if (request.method !== 'GET') return response.end();
    if (request.url.startsWith('/poll')) {
      requests.push({ path: '/poll', after: null, authorization: request.headers.authorization });
      return response.end(`{"data": {"items": [${log.slice(-window).reverse()}]}}`);
    }
    if (!request.url.startsWith('/sse')) return response.writeHead(404).end();
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write(': hello\n\n');
    const send = (text, id) => response.write(`id: ${id}\ndata: ${text.replaceAll('\n', '\ndata: ')}\n\n`);
    // The cut comes in the middle of an event.
    admit(request, response, send, () => response.write('data: {"seq', () => response.destroy()));
  });
  new WebSocketServer({ server }).on('connection', (socket, request) => {
    const start = (greeting?) =>
      admit(
        request,
        socket,
        (text) => socket.send(text),
        () => socket.terminate(),
        greeting,
      );
    if (request.url.includes('greet')) socket.once('message', (greeting) => start(String(greeting)));
    else if (!request.url.endsWith('/once')) start();
    else if (requests.length === 0) {
      start();
      socket.close();
    } else socket.close();
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));

  function cut() {
    for (const client of clients) client.cut();
    clients.clear();
  }

  return {
    host: `127.0.0.1:${server.address().port}`,
    requests,
    clients,
    cut,
    count: () => log.length,
    /** Forgets the log, as a server that keeps it in memory does. */
    restart() {
      cut();
      log.length = 0;
    },
    /** Text is sent as it is. An object gets its number as `seq`. */
    send(...messages) {
      for (const message of messages)
        log.push(typeof message === 'string' ? message : JSON.stringify({ seq: log.length + 1, ...message }));
      flush();
    },
    async close() {
      cut();
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
    },
  };
}
