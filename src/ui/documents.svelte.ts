import type { Lochan, StoredDocument } from '../client';
import { asLochanError } from './activity.svelte';

/** The stored documents of one kind, kept current whichever tab changes them. Make it while a component starts. */
export class DocumentList<Value> {
  all = $state.raw<readonly StoredDocument<Value>[]>([]);
  loaded = $state(false);
  error = $state<string>();
  readonly #db: Promise<Lochan>;
  readonly #kind: string;

  constructor(db: Promise<Lochan>, kind: string) {
    this.#db = db;
    this.#kind = kind;
    $effect(() => {
      void this.refresh();
      const listening = Promise.allSettled([db.then((db) => db.subscribe(({ catalog }) => catalog && this.refresh()))]);
      return () => void listening.then(([outcome]) => outcome.status === 'fulfilled' && outcome.value());
    });
  }

  async refresh(): Promise<void> {
    try {
      this.all = await (await this.#db).documents.list<Value>(this.#kind);
      this.loaded = true;
      this.error = undefined;
    } catch (error) {
      this.error = asLochanError(error).message;
    }
  }
}
