import type { Catalog } from '../../catalog/catalog';
import type { Table } from '../../catalog/table';
import { present } from '../../core/errors';
import { encodeText } from '../../core/utf8';
import { digestOf } from '../../sources/http/signature';
import { describeUrl } from '../../sources/http/url';
import type { Origin } from '../../sources/options';
import type { StatementContext } from '../context';
import { openUrl } from './load';

interface Entry {
  readonly table: Table;
  readonly origin: Origin;
  /** Gives up its stored segments. */
  readonly release?: () => void;
}

const TABLES_KEPT = 32;
/** No snapshot lists these segments, so nothing tells when the last query that reads them ends. */
const GRACE_MS = 15 * 60_000;

/** The tables of `FROM 'https://…'`. They are in no catalog, and last no longer than the workspace is open. */
export class UrlTables {
  /** The least recently used comes first. */
  readonly #entries = new Map<string, Entry>();
  readonly #retired: { readonly at: number; readonly entry: Entry }[] = [];

  constructor(private readonly catalog: Catalog) {}

  find(url: string): Entry | undefined {
    const entry = this.#entries.get(url);
    if (entry && this.#entries.delete(url)) this.#entries.set(url, entry);
    return entry;
  }

  async open(url: string, context: StatementContext): Promise<Table> {
    const entry = await this.#load(url, context);
    this.#retire(url);
    this.#entries.set(url, entry);
    const [oldest] = this.#entries.keys();
    if (this.#entries.size > TABLES_KEPT) this.#retire(oldest);
    while (this.#retired.length > 0 && Date.now() - this.#retired[0].at > GRACE_MS)
      this.#retired.shift()?.entry.release?.();
    return entry.table;
  }

  #retire(url: string): void {
    const entry = this.#entries.get(url);
    if (entry && this.#entries.delete(url)) this.#retired.push({ at: Date.now(), entry });
  }

  #load(url: string, context: StatementContext): Promise<Entry> {
    return this.catalog.writing(async () => {
      const { columns, segments, stored, ...loaded } = await openUrl(url, {}, context);
      const origin = present(loaded.origin, 'a URL to be an origin');
      const name = describeUrl(url);
      const id = `${name}#${digestOf(encodeText(url))}`;
      const table = { id, name, version: origin.signature, columns, segments, stored };
      return { table, origin, release: stored ? await this.catalog.keep(segments) : undefined };
    });
  }
}
