import type { Catalog } from '../../../catalog/catalog';
import type { Table } from '../../../catalog/table';
import { present } from '../../../core/errors';
import { isInStore } from '../../../segments/segment';
import { fingerprintOf } from '../../../sources/fingerprint';
import { describeUrl } from '../../../sources/http/url';
import type { Origin } from '../../../sources/origin';
import { hasSet } from '../../../sources/sets/file-set';
import { describedSet, type Described, type Holder } from './holder';

interface Entry {
  table: Table;
  origin: Origin;
  /** The stored segments that it has had, and the ways to give them up. */
  readonly kept: Set<string>;
  readonly releases: Promise<() => void>[];
}

const TABLES_KEPT = 32;
/** No snapshot lists these segments, so nothing tells when the last query that reads them ends. */
const GRACE_MS = 15 * 60_000;

/** The tables of `FROM '…'`. They are in no catalog, and last no longer than the workspace is open. */
export class UrlTables {
  /** By the table's id. The least recently used comes first. */
  readonly #entries = new Map<string, Entry>();
  readonly #retired: { readonly at: number; readonly entry: Entry }[] = [];

  constructor(private readonly catalog: Catalog) {}

  find(id: string): Holder | undefined {
    const entry = this.#entries.get(id) ?? this.#revive(id);
    if (!entry) return undefined;
    this.#entries.delete(id);
    this.#entries.set(id, entry);
    return {
      table: entry.table,
      origin: entry.origin,
      replace: (described) => this.put(id, described),
      revise: async (change) => {
        if (hasSet(entry.origin)) await this.#fill(entry, id, describedSet(change(entry.origin)));
        return entry.table.segments;
      },
    };
  }

  tableOf(id: string): Table {
    return present(this.find(id), 'the table of a URL').table;
  }

  /** The id of the table that has had a stored segment. */
  ownerOf(segment: string): string | undefined {
    const entries = [...this.#entries.values(), ...this.#retired.map(({ entry }) => entry)];
    return entries.find(({ kept }) => kept.has(segment))?.table.id;
  }

  /** It needs `catalog.writing`. */
  async put(id: string, described: Described): Promise<void> {
    const entry = { table: tableFor(id, described), origin: described.origin, kept: new Set<string>(), releases: [] };
    await this.#fill(entry, id, described);
    this.#retire(id);
    this.#entries.set(id, entry);
    for (const old of [...this.#entries.keys()].slice(0, -TABLES_KEPT)) this.#retire(old);
    while (this.#retired.length > 0 && Date.now() - this.#retired[0].at > GRACE_MS)
      for (const release of this.#retired.shift()?.entry.releases ?? []) (await release)();
  }

  async #fill(entry: Entry, id: string, described: Described): Promise<void> {
    [entry.table, entry.origin] = [tableFor(id, described), described.origin];
    const fresh = described.segments.filter((segment) => isInStore(segment) && !entry.kept.has(segment.id));
    for (const segment of fresh) entry.kept.add(segment.id);
    if (fresh.length > 0) entry.releases.push(this.catalog.keep(fresh));
    await entry.releases.at(-1);
  }

  /** One query may name more tables than are kept. */
  #revive(id: string): Entry | undefined {
    const at = this.#retired.findLastIndex(({ entry }) => entry.table.id === id);
    return at < 0 ? undefined : this.#retired.splice(at, 1)[0].entry;
  }

  #retire(id: string): void {
    const entry = this.#entries.get(id);
    if (entry && this.#entries.delete(id)) this.#retired.push({ at: Date.now(), entry });
  }
}

/** The version is the same in a later session, so that reflections of views over it still answer. */
function tableFor(id: string, { columns, segments, stored, origin }: Described): Table {
  const version = origin.set ? fingerprintOf([origin.signature, columns]) : origin.signature;
  return { id, name: describeUrl(origin.url), version, columns, segments, stored };
}
