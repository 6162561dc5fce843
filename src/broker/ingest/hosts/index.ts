import type { Catalog } from '../../../catalog/catalog';
import { isInTrino } from '../../../catalog/dataset';
import type { Table } from '../../../catalog/table';
import type { Plan } from '../../../plan/logical';
import { checkOptions } from '../../../sources/check-options';
import { fingerprintOf } from '../../../sources/fingerprint';
import type { HostOptions } from '../../../sources/host-options';
import { describeUrl } from '../../../sources/http/url';
import { LOCAL_SCHEME } from '../../../sources/leaf';
import { locate } from '../../../sources/listing/location';
import type { ReadOptions } from '../../../sources/options';
import { hasSet } from '../../../sources/sets/file-set';
import type { StatementContext } from '../../context';
import { formats } from '../formats';
import type { Fetched } from '../load';
import { Access } from './access';
import { describe } from './discovery';
import { datasetHolder, type Holder } from './holder';
import { NamedSources } from './named-sources';
import { FEW_FILES, isReadByRanges, openHeld, unopenedIn } from './opening';
import { peek } from './peek';
import { prepare } from './prepare';
import { UrlTables } from './url-tables';
import { Watch, type Unconfirmed } from './watch';

export { addLocalFiles, addUrls } from './add';
export { alterMetadata, executeOnSource } from './statements';

/** How many files are opened in search of a column that is not known: by their footers, or by downloading them. */
const [FOOTERS_SEARCHED, DOWNLOADS_SEARCHED] = [32, 2];

/** Files that are read where they lie, and the hosts that have them. */
export class Hosts {
  readonly access = new Access();
  readonly watch = new Watch((id) => this.#dataset(id));
  readonly named: NamedSources;
  readonly urlTables: UrlTables;

  constructor(private readonly catalog: Catalog) {
    this.urlTables = new UrlTables(catalog);
    this.named = new NamedSources(catalog, this.access, this.watch.health);
  }

  holderOf(tableId: string): Holder | undefined {
    return this.#dataset(tableId) ?? this.urlTables.find(tableId);
  }

  /** Readies a table for binding. If its files have changed, that makes a new version. */
  async check(tableId: string, context: StatementContext): Promise<Unconfirmed> {
    const holder = this.holderOf(tableId);
    if (!holder) return undefined;
    const { url, checkedAt } = holder.origin;
    const isLocal = url.startsWith(LOCAL_SCHEME);
    if (isLocal && !this.access.localFiles.has(url)) return checkedAt;
    const unconfirmed = isLocal ? undefined : await this.watch.check(holder, context.sources.distrustedAt, context);
    await this.#learnColumns(tableId, context);
    return unconfirmed;
  }

  /** The table that URLs stand for in a query. Those within a source have its keys and settings. */
  async tableAt(
    locations: readonly string[],
    options: ReadOptions,
    context: StatementContext,
  ): Promise<{ table: Table; checkedAt?: Unconfirmed }> {
    checkOptions(options, Object.keys(formats));
    const host = this.named.hostOf(locations);
    const id = `${describeUrl(locate(locations[0], host).url)}#${fingerprintOf([locations, options, host?.keyId])}`;
    let checkedAt: Unconfirmed;
    if (this.urlTables.find(id)) checkedAt = await this.check(id, context);
    else {
      await this.catalog.writing(async () =>
        this.urlTables.put(id, await describe({ locations, options, host }, context)),
      );
      await this.#learnColumns(id, context);
    }
    return { table: this.urlTables.tableOf(id), checkedAt };
  }

  /** Asks the host now, even an immutable one. A few files that are not open yet are opened. */
  async refresh(tableId: string, context: StatementContext): Promise<void> {
    const dataset = this.catalog.snapshot.datasets.get(tableId);
    if (isInTrino(dataset)) await (await this.named.trino()).refresh(dataset, context);
    const before = this.holderOf(tableId);
    if (before) await this.watch.refresh(before, context);
    const holder = this.holderOf(tableId);
    if (!hasSet(holder?.origin)) return;
    const wanted = unopenedIn(holder.origin);
    if (wanted.length <= FEW_FILES) await openHeld(holder, wanted, context);
  }

  /** Opens a sample of the files that no query has needed yet, the last among them. Tells whether columns changed. */
  async search(tableId: string, context: StatementContext): Promise<boolean> {
    const dataset = this.catalog.snapshot.datasets.get(tableId);
    if (isInTrino(dataset)) return (await this.named.trino()).search(dataset, context);
    const holder = this.holderOf(tableId);
    if (!hasSet(holder?.origin)) return false;
    const files = unopenedIn(holder.origin);
    if (files.length === 0) return false;
    const step = Math.ceil(
      files.length / (isReadByRanges(files[0], holder.origin) ? FOOTERS_SEARCHED : DOWNLOADS_SEARCHED),
    );
    await openHeld(
      holder,
      files.filter((_, i) => (files.length - 1 - i) % step === 0),
      context,
    );
    return this.holderOf(tableId)?.table.version !== holder.table.version;
  }

  /** Opens all the files of a table, if it has `count` of them, and gives it unless that has changed its version. */
  async openAll({ id, version }: Table, count: number, context: StatementContext): Promise<Table | undefined> {
    const holder = this.holderOf(id);
    if (!hasSet(holder?.origin) || holder.origin.set.files.length !== count) return undefined;
    await openHeld(holder, unopenedIn(holder.origin), context);
    const table = this.holderOf(id)?.table;
    return table?.version === version ? table : undefined;
  }

  peek(
    url: string,
    options: ReadOptions & HostOptions,
    context: StatementContext,
    mostBytes: number,
  ): Promise<Fetched> {
    return peek(this.access, url, options, context, mostBytes);
  }

  prepare(plan: Plan, context: StatementContext): Promise<Plan> {
    return prepare(plan, this, context);
  }

  async suspect(datasetIds: Iterable<string>): Promise<void> {
    const holders = [...datasetIds].flatMap((id) => this.#dataset(id) ?? []);
    await Promise.all(
      holders.map((holder) => holder.origin.url.startsWith(LOCAL_SCHEME) || this.watch.suspect(holder)),
    );
  }

  close(): void {
    this.watch.health.close();
    this.access.close();
  }

  #dataset(id: string): Holder | undefined {
    const holder = datasetHolder(this.catalog.snapshot.datasets.get(id), { catalog: this.catalog });
    this.access.unlock(holder?.origin.host);
    return holder;
  }

  /** On first use, one file tells the columns. */
  async #learnColumns(tableId: string, context: StatementContext): Promise<void> {
    const holder = this.holderOf(tableId);
    if (hasSet(holder?.origin) && holder.origin.set.columns.every(({ role }) => role === 'path'))
      await openHeld(holder, unopenedIn(holder.origin).slice(0, 1), context);
  }
}
