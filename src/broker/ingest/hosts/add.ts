/** Datasets of remote files, and of many local ones. */
import { LochanError } from '../../../core/errors';
import { newId } from '../../../core/ids';
import { fingerprintOf } from '../../../sources/fingerprint';
import { isInStore, type Segment } from '../../../segments/segment';
import { countRows } from '../../../segments/statistics';
import type { HostOptions } from '../../../sources/host-options';
import { LOCAL_SCHEME } from '../../../sources/leaf';
import { isHidden, MOST_FILES } from '../../../sources/listing';
import type { Added, SourceOptions } from '../../../sources/options';
import { emptySet, hasSet, withListing } from '../../../sources/sets/file-set';
import type { StatementContext } from '../../context';
import type { DatasetName, LocalFile } from '../../protocol';
import { commit } from '../../writes/target';
import { writeSegments } from '../../writes/writer';
import { add } from '../add';
import type { Loaded } from '../load';
import type { Hosts } from '.';
import { splitOptions, withoutUserInfo } from './access';
import { dataFiles, describe, manyCannotBeAppended } from './discovery';
import { describedSet, type Described } from './holder';
import { FEW_FILES, openAll } from './opening';

function demandFiles(count: number, what: string): void {
  if (count === 0) throw new LochanError('invalid_argument', `Give at least one ${what}.`);
  if (count > MOST_FILES)
    throw new LochanError('limit_exceeded', `A dataset may have ${MOST_FILES.toLocaleString('en')} files. Add fewer.`);
}

async function openIfFew(described: Described, context: StatementContext): Promise<Described> {
  const { origin } = described;
  if (!hasSet(origin)) return described;
  const count = origin.set.files.length;
  // Their names tell their rows, and are enough for an exported reflection.
  const areKnown = !origin.url.startsWith(LOCAL_SCHEME) && described.segments.every(({ provenance }) => provenance);
  if (count <= FEW_FILES && !areKnown) return openAll(origin, context);
  return {
    ...described,
    notes: [`${count.toLocaleString('en')} files were listed. Each is opened when a query needs it.`],
  };
}

/** The rows of files that are not open yet are only guessed, unless their names tell them. */
const knownRows = (segments: readonly Segment[]): number =>
  countRows(segments.filter(({ unopened, provenance }) => !unopened || provenance));

const counted = (added: Added, loaded: Loaded | undefined): Added =>
  loaded ? { ...added, rowCount: knownRows(loaded.segments) } : added;

export async function addUrls(
  hosts: Hosts,
  name: DatasetName,
  urls: readonly string[],
  given: SourceOptions & HostOptions,
  context: StatementContext,
): Promise<Added> {
  demandFiles(urls.length, 'URL');
  const [own, options] = splitOptions(given);
  const [locations, hostOptions] = withoutUserInfo(urls, own);
  const known = context.snapshot.find([name].flat());
  const origin = known?.kind === 'view' ? undefined : known?.origin;
  const { replace, ...others } = options;
  const hasKeys = hostOptions.accessKeyId !== undefined || hostOptions.headers !== undefined;
  const request = fingerprintOf([locations, others, hostOptions.endpoint, hostOptions.region]);

  // Giving the keys again keeps the version, and with it the reflections and the cache.
  if (replace && hasKeys && known && origin?.host?.keyId && origin.request === request) {
    const host = hosts.access.hostFor(hostOptions, origin.host.keyId);
    await commit(context, (draft) => {
      const now = draft.snapshot.datasets.get(known.id);
      if (now && now.kind !== 'view' && now.origin?.request === request)
        draft.put({ ...now, origin: { ...now.origin, host } });
    });
    await hosts.refresh(known.id, context);
    const segments = hosts.holderOf(known.id)?.table.segments ?? [];
    return { rowCount: knownRows(segments), notes: [] };
  }

  const host = hosts.access.hostFor(hostOptions);
  let loaded: Described | undefined;
  const added = await add(name, options, context, async (readOptions, into) => {
    loaded = await openIfFew(await describe({ locations, options: readOptions, host }, context, into), context);
    return { ...loaded, origin: { ...loaded.origin, request } };
  });
  return counted(added, loaded);
}

/** Reads a set of local files as any query would, and stores its rows as a table of their own. */
async function imported({ columns, segments, notes }: Described, context: StatementContext): Promise<Loaded> {
  const table = { id: newId(), name: 'files', version: '', columns, segments, stored: false };
  const scanned = columns.map(({ name, type, field }) => ({ ...context.planContext.newColumn(name, type), field }));
  const plan = await context.normalize({ kind: 'scan', table, columns: scanned });
  const written = await writeSegments(columns, context.runNormalized(plan), context);
  context.catalog.discard(segments.filter(isInStore));
  return { columns, segments: written, notes, stored: true };
}

export async function addLocalFiles(
  { access }: Hosts,
  name: DatasetName,
  given: readonly LocalFile[],
  options: SourceOptions,
  context: StatementContext,
): Promise<Added> {
  const listed = given
    .filter(({ path, file }) => file.size > 0 && !isHidden(path.replace(/^[^/]*\//, '')))
    .map(({ path, file }) => ({
      path,
      file,
      size: file.size,
      url: `${LOCAL_SCHEME}${encodeURIComponent(path)}?${newId()}`,
    }))
    .sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }));
  const before = new Set(access.localFiles.values());
  let loaded: Loaded | undefined;
  const added = await add(name, options, context, async (readOptions, into) => {
    if (into) throw manyCannotBeAppended();
    const files = dataFiles(listed, readOptions, 'The folder');
    demandFiles(files.length, 'file with data');
    for (const { url, file } of files) access.localFiles.set(url, file);
    const blank = {
      url: files[0].url,
      options: readOptions,
      signature: '',
      checkedAt: 0,
      set: emptySet([files[0].url]),
    };
    const origin = withListing(
      blank,
      files.map(({ url, path, size }) => ({ url, path, size })),
    );
    loaded = await (options.inPlace
      ? openIfFew(describedSet(origin), context)
      : imported(await openAll(origin, context), context));
    const skipped = given.length - files.length;
    const notes = skipped > 0 ? [`Files that are hidden, empty or of another format were left out: ${skipped}.`] : [];
    return { ...loaded, notes: [...notes, ...loaded.notes] };
  }).finally(() => {
    if (loaded?.stored === false) return;
    const blobs = new Set(given.map(({ file }) => file));
    for (const [url, blob] of access.localFiles)
      if (blobs.has(blob) && !before.has(blob)) access.localFiles.delete(url);
  });
  return counted(added, loaded);
}
