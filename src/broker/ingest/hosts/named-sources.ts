/** A source is a space whose names are those of the folders and files at some location, or of the tables in a Trino. */
import type { Catalog, Snapshot } from '../../../catalog/catalog';
import type { Folder, Source } from '../../../catalog/folder';
import { folderKey } from '../../../catalog/folder';
import { LochanError } from '../../../core/errors';
import { newId } from '../../../core/ids';
import { checkRules, FLAG } from '../../../sources/check-options';
import type { Host, HostOptions, TrinoOptions } from '../../../sources/host-options';
import { FIRST_CONTACT, ONE_LOOK, type Patience } from '../../../sources/http/request';
import { isHidden, list } from '../../../sources/listing';
import { isGlob } from '../../../sources/listing/glob';
import { escapePath, locate, type Location } from '../../../sources/listing/location';
import type { SourceEntry } from '../../../sources/origin';
import type { StatementContext } from '../../context';
import { commit, inTurn } from '../../writes/target';
import { put } from '../add';
import type { TrinoTables } from '../trino/tables';
import { hostRules, splitOptions, withoutUserInfo, type Access } from './access';
import { describe } from './discovery';
import type { Health, Probe } from './health';

const DEFAULT_REFRESH_SECONDS = 3600;

const loadMetadata = () => import('../../../sources/trino/metadata');

const withSlash = (url: string): string => url.replace(/\/*(?=[?#]|$)/, '/');

const sourcesIn = ({ folders }: Snapshot): Source[] => [...folders.values()].flatMap(({ source }) => source ?? []);

const spaceOf = ({ folders }: Snapshot, id: string): Folder | undefined =>
  [...folders.values()].find(({ source }) => source?.id === id);

/** A source's location as a folder, however it was spelled. */
function rootOf({ url, host }: Pick<Source, 'url' | 'host'>): Location {
  const location = locate(url, host);
  if (location.isGlob)
    throw new LochanError('invalid_argument', 'A source is a bucket or a folder. Give a glob to addUrl.');
  return { ...location, path: location.path && location.path.replace(/\/*$/, '/') };
}

/** A location within another, spelled so that no name of a file passes for a glob. */
function spell(source: Source, within: string): string {
  if (!/^http/i.test(source.url) && !isGlob(within)) return source.url.replace(/\/*$/, '/') + within;
  const { root, path } = rootOf(source);
  const url = new URL(root);
  url.pathname += escapePath(path + within).replaceAll('*', '%2A');
  return url.href;
}

/** What lies directly in a folder of a source, as far as its name starts with `start`. */
async function entriesIn(
  source: Pick<Source, 'url' | 'host'>,
  folder: string,
  start: string,
  patience: Patience,
  signal: AbortSignal,
): Promise<SourceEntry[]> {
  const root = rootOf(source);
  const from = root.path.length + folder.length;
  const listing = { prefix: root.path + folder + start, isDeep: false, patience, signal };
  const entries = await list(root, listing, ({ path }) => start !== '' || !isHidden(path.slice(from)));
  return entries.map(({ path, size }) => ({
    name: path.slice(from).replace(/\/$/, ''),
    isFolder: path.endsWith('/'),
    size,
  }));
}

/** The names at the top of a source. */
async function topOf(
  source: Pick<Source, 'url' | 'host'>,
  patience: Patience,
  signal: AbortSignal,
): Promise<SourceEntry[]> {
  if (source.host.kind !== 'trino') return entriesIn(source, '', '', patience, signal);
  return (await (await loadMetadata()).namesIn({ ...source, patience, signal }, [])) ?? [];
}

export class NamedSources {
  readonly #refreshing = new Set<string>();
  #trino?: TrinoTables;

  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly health: Health,
  ) {}

  async add(
    name: string,
    text: string,
    { replace, ...given }: (HostOptions | TrinoOptions) & { readonly replace?: boolean },
    context: StatementContext,
  ): Promise<void> {
    checkRules({ replace }, { replace: FLAG });
    const isTrino = 'kind' in given && given.kind !== undefined;
    if (!isTrino) checkRules(given, hostRules);
    const own = isTrino
      ? (await import('../../../sources/trino/options')).hostOptionsOf(text, given, hostRules)
      : splitOptions(given)[0];
    const [[url], options] = withoutUserInfo([text], own);
    const knownIn = (snapshot: Snapshot): Source | undefined => {
      const space = snapshot.findFolder([name]);
      if (!space || (replace && space.source)) return space?.source;
      throw new LochanError(
        'already_exists',
        `A ${space.source ? 'source' : 'space'} named "${name}" already exists. Choose another name.`,
      );
    };
    if (name.trim() === '') throw new LochanError('invalid_argument', 'Give the source a name.');
    const known = knownIn(context.snapshot);
    const placeOf = (source: Pick<Source, 'url' | 'host'>): string => rootOf(source).root + rootOf(source).path;
    if (known && (placeOf(known) !== placeOf({ url, host: options }) || isTrino !== (known.host.kind === 'trino')))
      throw new LochanError('invalid_argument', `The source "${name}" lies elsewhere. To move it, DROP SOURCE first.`);

    // Keys that do not work must not take the place of those that do.
    const listedAt = Date.now();
    const entries = await topOf({ url, host: this.access.hostFor(options) }, FIRST_CONTACT, context.signal);
    const id = known?.id ?? newId();
    const host = this.access.hostFor(options, id);
    await commit(context, (draft) => {
      knownIn(draft.snapshot);
      draft.folders.set(folderKey([name]), {
        path: draft.makeFolder([name]),
        source: { id, url, host, entries, listedAt },
      });
      for (const dataset of draft.snapshot.datasets.values())
        if (dataset.kind !== 'view' && dataset.origin?.source === id)
          draft.put({ ...dataset, origin: { ...dataset.origin, host } });
    });
    this.health.up(id);
  }

  find(id: string, snapshot: Snapshot): Source {
    const source = spaceOf(snapshot, id)?.source;
    if (source) return source;
    throw new LochanError('not_found', 'The source of this table has been dropped.');
  }

  async trino(): Promise<TrinoTables> {
    const { TrinoTables } = await import('../trino/tables');
    return (this.#trino ??= new TrinoTables(this));
  }

  /** The host of the narrowest source that all of these locations lie in. */
  hostOf(locations: readonly string[]): Host | undefined {
    const [source] = sourcesIn(this.catalog.snapshot)
      .filter(({ host }) => host.kind !== 'trino')
      .filter(({ url }) => locations.every((text) => text.startsWith(withSlash(url)) || `${text}/` === withSlash(url)))
      .sort((a, b) => b.url.length - a.url.length);
    this.access.unlock(source?.host);
    return source?.host;
  }

  /** Makes a dataset of the file or folder that a name stands for, if there is one. */
  async lookUp(source: Source, path: readonly string[], context: StatementContext): Promise<void> {
    if (source.host.kind === 'trino') return (await this.trino()).lookUp(source, path, context);
    const found = await this.#find(source, path.slice(1), context.signal);
    if (!found) return;
    const locations = [spell(source, found)];
    await inTurn({ path }, context, async () => {
      if (context.snapshot.find(path)) return;
      const described = await describe({ locations, options: {}, host: source.host, source: source.id }, context);
      await commit(
        context,
        (draft) =>
          spaceOf(draft.snapshot, source.id) && !draft.snapshot.find(path) && put(draft, path, described, false),
      );
    });
  }

  /** What is in a folder now. Gives nothing where there is no such folder. */
  async browse(source: Source, parts: readonly string[], signal: AbortSignal): Promise<SourceEntry[] | undefined> {
    if (source.host.kind === 'trino')
      return this.ask(source, async (patience) =>
        (await loadMetadata()).namesIn({ ...source, patience, signal }, parts),
      );
    const folder = await this.#find(source, parts, signal);
    return folder === '' || folder?.endsWith('/') ? this.#list(source, folder, '', signal) : undefined;
  }

  /** Lists the names at the top again. */
  async discover(source: Source, signal: AbortSignal): Promise<void> {
    await this.#keep(source.id, await this.ask(source, (patience) => topOf(source, patience, signal)));
  }

  checkStatus({ id }: Source): Promise<void> {
    return this.health.ask(id, this.#probeOf(id));
  }

  /** Starts to list the sources whose names are due, or which this tab has not asked yet. Nothing waits for them. */
  discoverDue(): void {
    for (const source of sourcesIn(this.catalog.snapshot)) {
      const { id, listedAt, host } = source;
      const status = this.health.statuses.get(id);
      const age = Date.now() - listedAt;
      const isDue =
        !host.immutable &&
        !status?.cause &&
        (!status || age >= 1000 * (host.refreshSeconds ?? DEFAULT_REFRESH_SECONDS));
      if (!isDue || this.#refreshing.has(id)) continue;
      this.#refreshing.add(id);
      void this.checkStatus(source).finally(() => this.#refreshing.delete(id));
    }
  }

  /** Does work on a source's host, and notes whether that is up. One that was down is tried only once. */
  async ask<T>({ id, host }: Source, work: (patience: Patience) => Promise<T>): Promise<T> {
    this.access.unlock(host);
    try {
      const answer = await work(this.health.statuses.get(id)?.cause ? ONE_LOOK : FIRST_CONTACT);
      this.health.up(id);
      return answer;
    } catch (error) {
      if (error instanceof LochanError && error.code === 'network') this.health.down(id, error, this.#probeOf(id));
      throw error;
    }
  }

  #probeOf(id: string): Probe {
    return async (signal) => {
      const source = spaceOf(this.catalog.snapshot, id)?.source;
      if (!source) return 'gone';
      this.access.unlock(source.host);
      return this.#keep(id, await topOf(source, ONE_LOOK, signal));
    };
  }

  #keep(id: string, entries: readonly SourceEntry[]): Promise<void> {
    return this.catalog.commit((draft) => {
      const space = spaceOf(draft.snapshot, id);
      if (space?.source)
        draft.folders.set(folderKey(space.path), {
          ...space,
          source: { ...space.source, entries, listedAt: Date.now() },
        });
    });
  }

  #list(source: Source, folder: string, start: string, signal: AbortSignal): Promise<SourceEntry[]> {
    return this.ask(source, (patience) => entriesIn(source, folder, start, patience, signal));
  }

  /** The path within a source that names stand for: as they are spelled, or else in any case and without an extension. */
  async #find(source: Source, parts: readonly string[], signal: AbortSignal): Promise<string | undefined> {
    let path = '';
    for (const part of parts.flatMap((given) => given.split('/')).filter(Boolean)) {
      if (path && !path.endsWith('/')) return undefined;
      let matches = (await this.#list(source, path, part, signal)).filter(({ name }) => name === part).slice(-1);
      if (matches.length === 0) {
        const spells = (name: string): boolean => name.toLowerCase() === part.toLowerCase();
        matches = (await this.#list(source, path, '', signal)).filter(
          ({ name, isFolder }) => spells(name) || (!isFolder && spells(name.replace(/\.\w+(\.gz)?$/, ''))),
        );
      }
      if (matches.length === 0) return undefined;
      if (matches.length > 1) {
        const names = matches.map(({ name }) => `"${name}"`).join(' or ');
        throw new LochanError('ambiguous', `"${part}" could be ${names}. Write the whole name in double quotes.`);
      }
      path += matches[0].name + (matches[0].isFolder ? '/' : '');
    }
    return path;
  }
}
