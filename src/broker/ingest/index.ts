import type { Dataset } from '../../catalog/dataset';
import type { Table } from '../../catalog/table';
import { httpUrl } from '../../sources/http/url';
import { LOCAL_SCHEME } from '../../sources/leaf';
import type { Added, Origin, SourceOptions } from '../../sources/options';
import type { StatementContext } from '../context';
import type { UrlTables } from './url-tables';

/** How long a remote file is taken to be unchanged after its host was asked. */
const TRUSTED_MS = 10_000;

/** Where a host cannot be reached, the time at which it last confirmed the version that answers. */
type Unconfirmed = number | undefined;

/** Brings files in, and notices when remote ones change. The readers are downloaded on first use. */
export class Sources {
  /** By URL and signature. */
  readonly #checks = new Map<string, { readonly askedAt: number; readonly confirmedAt: number }>();
  readonly #localFiles = new Map<string, Blob>();
  #distrustedAt = 0;
  #urlTables?: UrlTables;

  async addFile(name: string, blob: Blob, options: SourceOptions, context: StatementContext): Promise<Added> {
    const [{ add }, { openFile, storeFile }] = await Promise.all([import('./add'), import('./load')]);
    return add(name, options, context, async (readOptions, into) => {
      const fileName = (blob as Partial<File>).name || `the file for "${name}"`;
      const request = { blob, name: fileName, options: readOptions, into, context };
      const loaded = await (options.inPlace && !into ? openFile(request) : storeFile(request));
      if (!loaded.stored) this.#localFiles.set(loaded.origin.url, blob);
      return loaded;
    });
  }

  async addUrl(name: string, url: string, options: SourceOptions, context: StatementContext): Promise<Added> {
    const [{ add }, { openUrl }] = await Promise.all([import('./add'), import('./load')]);
    return add(name, options, context, (readOptions, into) => openUrl(httpUrl(url), readOptions, context, into));
  }

  /** Readies a dataset for a query. If its file has changed, that commits a new version. */
  async check(dataset: Dataset, context: StatementContext): Promise<Unconfirmed> {
    if (dataset.kind === 'view' || !dataset.origin) return undefined;
    const { origin } = dataset;
    if (origin.url.startsWith(LOCAL_SCHEME)) return this.#share(origin, context);
    const state = await this.#stateOf(origin, dataset.table.stored, context.signal);
    if (state !== 'changed') return state;

    const [{ put }, { openUrl }] = await Promise.all([import('./add'), import('./load')]);
    const { catalog } = context;
    await catalog.writing(async () => {
      const loaded = await openUrl(origin.url, origin.options, context);
      const isCommitted = await catalog.commit((draft) => {
        // Another query may have been quicker, or the dataset may have been dropped or replaced.
        const now = draft.snapshot.datasets.get(dataset.id);
        if (now?.version === dataset.version) put(draft, now.path, loaded, true);
        return now?.version === dataset.version;
      });
      if (!isCommitted && loaded.stored) catalog.discard(loaded.segments);
    });
    return undefined;
  }

  /** The table that a URL stands for in a query. */
  async tableAt(text: string, context: StatementContext): Promise<{ table: Table; checkedAt?: Unconfirmed }> {
    const url = httpUrl(text);
    const { UrlTables } = await import('./url-tables');
    const tables = (this.#urlTables ??= new UrlTables(context.catalog));
    const known = tables.find(url);
    const state = known && (await this.#stateOf(known.origin, known.table.stored, context.signal));
    return known && state !== 'changed'
      ? { table: known.table, checkedAt: state }
      : { table: await tables.open(url, context) };
  }

  /** Has every file checked again before it is next used. */
  distrust(): void {
    this.#distrustedAt = Date.now();
  }

  async #stateOf(origin: Origin, stored: boolean, signal: AbortSignal): Promise<'changed' | Unconfirmed> {
    const key = `${origin.url} ${origin.signature}`;
    let last = this.#checks.get(key);
    if (!last || last.askedAt < origin.checkedAt) last = { askedAt: origin.checkedAt, confirmedAt: origin.checkedAt };
    const now = Date.now();
    if (last.askedAt <= this.#distrustedAt || now < last.askedAt || now - last.askedAt >= TRUSTED_MS) {
      const state = await (await import('./load')).lookAgain(origin, stored, signal);
      if (state === 'changed') {
        this.#checks.delete(key);
        return state;
      }
      last = { askedAt: now, confirmedAt: state === 'same' ? now : last.confirmedAt };
      this.#checks.set(key, last);
    }
    return last.confirmedAt === last.askedAt ? undefined : last.confirmedAt;
  }

  /** Leaves may have been replaced since the last query, so they are handed the file for each. */
  async #share({ url, checkedAt }: Origin, { leaves }: StatementContext): Promise<Unconfirmed> {
    const blob = this.#localFiles.get(url);
    if (!blob) return checkedAt;
    await Promise.all(leaves.map((leaf) => leaf.perform('takeLocalFile', { url, blob })));
    return undefined;
  }
}
