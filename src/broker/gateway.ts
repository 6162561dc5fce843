import type { Engine } from './engine';
import type { Jobs } from './jobs';
import type { HttpRequest, HttpResponse } from './protocol';
import type { Results } from './results';

/** What the protocols may use of an open workspace. */
export interface Host {
  readonly engine: Engine;
  readonly jobs: Jobs;
  readonly results: Results;
}

export type Router = (request: HttpRequest, signal: AbortSignal) => Promise<HttpResponse>;

/** The protocols stand above the broker, so the worker's entry point tells it how to download them. */
export type LoadProtocols = () => Promise<{ createRouter(host: Host): Router }>;

/** Hands the requests of `db.fetch` to the protocols. */
export class Gateway {
  readonly #underWay = new Map<string, AbortController>();
  #router?: Router;

  constructor(private readonly load: LoadProtocols) {}

  async answer(request: HttpRequest, host: Host): Promise<HttpResponse> {
    const controller = new AbortController();
    this.#underWay.set(request.id, controller);
    try {
      if (!this.#router) {
        const { createRouter } = await this.load();
        this.#router ??= createRouter(host);
      }
      return await this.#router(request, controller.signal);
    } finally {
      this.#underWay.delete(request.id);
    }
  }

  abort(id: string): void {
    this.#underWay.get(id)?.abort();
  }
}
