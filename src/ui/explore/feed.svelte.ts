import { untrack } from 'svelte';
import type { Change, Lochan } from '../../client';
import { asLochanError } from '../activity.svelte';
import { isSameField, type Definition } from './model/fields';
import { loadModel } from './model/load';
import { describe, redefine, type Described } from './model/stored';
import { Source } from './queries/source';

/** However fast rows come, pictures are redrawn no more often than this. */
const REDRAW_MILLIS = 500;

/** A dataset and its model, kept current. */
export class Feed {
  /** A new one whenever the rows or the model have changed. */
  source = $state.raw<Source>();
  dataset = $state.raw<Described>();
  isMissing = $state(false);
  error = $state<string>();
  /** Its rows have changed while it was open. */
  isLive = $state(false);
  isPaused = $state(false);
  readonly #db: Lochan;
  readonly #path: string;
  readonly #label: string;
  /** Those that came with views. The dataset's own go before them. */
  #borrowed: readonly Definition[] = [];
  #signature = '';
  #loading = Promise.resolve();
  #isBehind = false;
  #rest?: ReturnType<typeof setTimeout>;

  /** `label` is that of its jobs. */
  constructor(db: Lochan, path: string, label: string) {
    this.#db = db;
    this.#path = path;
    this.#label = label;
  }

  /** Returns a function that stops it. */
  start(): () => void {
    void this.#reload();
    const unsubscribe = this.#db.subscribe((change) => this.#hear(change));
    return () => {
      unsubscribe();
      clearTimeout(this.#rest);
    };
  }

  /** Takes in a view's definitions. Earlier ones stay, so that undoing can go back to them. */
  borrow(definitions: readonly Definition[] = []): void {
    const known = this.#borrowed.map((one) => JSON.stringify(one));
    if (definitions.every((one) => known.includes(JSON.stringify(one)))) return;
    this.#borrowed = [
      ...definitions,
      ...this.#borrowed.filter((old) => !definitions.some((one) => isSameField(one, old))),
    ];
    void this.#reload();
  }

  /** Saves a field with the dataset. Without `next`, forgets what was saved of it. */
  async redefine(field: Definition, next?: Definition): Promise<void> {
    if (this.dataset) await redefine(this.#db, this.dataset.id, field, next);
    this.#borrowed = this.#borrowed.filter((other) => !isSameField(other, field));
    await this.#reload();
  }

  pause(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.#catchUp();
  }

  /** Has every picture drawn again, as when the clock has moved on. */
  refresh(): void {
    this.source?.forget();
    this.#isBehind = true;
    this.#catchUp();
  }

  #catchUp(): void {
    if (!this.#isBehind || this.isPaused || this.#rest) return;
    this.#isBehind = false;
    this.source = this.source?.later();
    this.#rest = setTimeout(() => {
      this.#rest = undefined;
      this.#catchUp();
    }, REDRAW_MILLIS);
  }

  #hear({ catalog, datasets }: Change): void {
    const isOurs = datasets.some(({ id }) => id === this.dataset?.id);
    if (catalog || !this.source) void this.#reload();
    else if (isOurs) this.isLive = true;
    if (isOurs) this.refresh();
  }

  /** Loadings take turns, so that an older one never replaces a newer. */
  #reload(): Promise<void> {
    return (this.#loading = this.#loading.then(() => this.#load()));
  }

  async #load(): Promise<void> {
    try {
      const dataset = await describe(this.#db, this.#path);
      const own = dataset?.definitions ?? [];
      const definitions = [...own, ...this.#borrowed.filter((one) => !own.some((other) => isSameField(one, other)))];
      const signature = JSON.stringify([dataset?.signature, definitions]);
      if (signature !== this.#signature)
        this.source = dataset && new Source(this.#db, await loadModel(this.#db, dataset, definitions), this.#label);
      [this.dataset, this.isMissing, this.error, this.#signature] = [dataset, !dataset, undefined, signature];
    } catch (error) {
      [this.source, this.error, this.#signature] = [undefined, asLochanError(error).message, ''];
    }
  }
}

/** One feed for each dataset that a component asks for, as long as it is mounted. */
export function useFeeds(db: Lochan, label: string): (path: string) => Feed {
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- It is filled while values are derived, and nothing waits for it.
  const feeds = new Map<string, { feed: Feed; stop: () => void }>();
  $effect(() => () => feeds.forEach(({ stop }) => stop()));
  return (path) => {
    let entry = feeds.get(path);
    if (!entry) {
      const feed = untrack(() => new Feed(db, path, label));
      feeds.set(path, (entry = { feed, stop: feed.start() }));
    }
    return entry.feed;
  };
}
