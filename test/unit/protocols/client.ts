import type { Lochan } from '../../../src/client';

/** Calls of `db.fetch` with JSON both ways. */
export function clientOf(db: Lochan) {
  async function send(method: string, path: string, body?: unknown) {
    const response = await db.fetch(path, {
      method,
      body: typeof body === 'object' ? JSON.stringify(body) : (body as string),
    });
    const text = await response.text();
    const isJson = response.headers.get('Content-Type') === 'application/json';
    return { status: response.status, headers: response.headers, text, json: isJson ? JSON.parse(text) : undefined };
  }
  async function succeed(method: string, path: string, body?: unknown) {
    const { status, text, json } = await send(method, path, body);
    if (status >= 300) throw new Error(`${status} ${json?.errorMessage ?? text}`);
    return json;
  }
  return {
    send,
    get: (path: string) => succeed('GET', path),
    post: (path: string, body?: unknown) => succeed('POST', path, body),
    put: (path: string, body: unknown) => succeed('PUT', path, body),
  };
}
