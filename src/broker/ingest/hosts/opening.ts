/** The second level of metadata: the columns and segments of files, found when a query first needs them. */
import { LochanError } from '../../../core/errors';
import { typeName } from '../../../core/types';
import { isInStore, type Segment } from '../../../segments/segment';
import { TAIL_BYTES } from '../../../sources/http/remote-file';
import { asChange } from '../../../sources/http/signature';
import { LOCAL_SCHEME, localFileIn } from '../../../sources/leaf';
import type { OpenedFile, SetColumn, SetFile } from '../../../sources/origin';
import { hasSet, withOpened, type SetOrigin } from '../../../sources/sets/file-set';
import { describeFile } from '../../../sources/sets/partitions';
import { learn, misfits } from '../../../sources/sets/schema';
import type { StatementContext } from '../../context';
import { formatNamed } from '../formats';
import type { Import } from '../import';
import { openFile, openUrl, storeFile, type Loaded } from '../load';
import { describedSet, type Described, type Holder } from './holder';
import { inPool } from './pool';

/** So many files are opened as soon as they are listed, since that takes a moment and tells their rows and columns. */
export const FEW_FILES = 16;
/** What was learned is kept after each so many, whatever becomes of the rest. */
const FILES_PER_COMMIT = 512;
const MOST_NOTES = 10;

/** A copy cannot be widened later, and text such as `1.50` must stay as it was written, so it is read in the set's types. */
async function storeFitting(request: Import, columns: () => readonly SetColumn[]): Promise<Loaded & { stored: true }> {
  const own = await storeFile(request);
  const wider = misfits(own, columns());
  if (wider.length === 0) return own;
  request.context.catalog.discard(own.segments);
  const types = Object.fromEntries(wider.map(({ name, type }) => [name, typeName(type)]));
  const fitted = await storeFile({
    ...request,
    options: { ...request.options, types: { ...request.options.types, ...types } },
  });
  const misfit = fitted.columns.find(({ name, type }) => Object.hasOwn(types, name) && types[name] !== typeName(type));
  if (!misfit) return fitted;
  throw new LochanError(
    'type_mismatch',
    `The column "${misfit.name}" of ${request.name} cannot be read as the other files' ${types[misfit.name]}.`,
  );
}

export const isReadByRanges = ({ path }: SetFile, { options }: SetOrigin): boolean =>
  !options.types && formatNamed(path, options)?.describe !== undefined;

function bytesToOpen(file: SetFile, origin: SetOrigin): number {
  if (file.url.startsWith(LOCAL_SCHEME)) return 0;
  return Math.min(file.size ?? 0, isReadByRanges(file, origin) ? TAIL_BYTES : Infinity);
}

interface Opened {
  /** By the files' ids. */
  readonly files: ReadonlyMap<string, OpenedFile>;
  readonly notes: readonly string[];
}

async function openFiles(
  origin: SetOrigin,
  wanted: readonly SetFile[],
  job: StatementContext,
  done: () => number,
): Promise<Opened> {
  const { options } = origin;
  const { localFiles } = (await job.sources.hosts()).access;
  const files = new Map<string, OpenedFile>();
  const notes: string[] = [];
  let schema: Parameters<typeof learn>[0] = origin.set;
  const store = (request: Import): ReturnType<typeof storeFitting> => storeFitting(request, () => schema.columns);
  // The share of one file that is read says nothing of the whole.
  const report: StatementContext['report'] = ({ bytesFetched }) => job.report({ bytesFetched });
  const context: StatementContext = Object.create(job, { report: { value: report } });

  async function load(file: SetFile): Promise<Loaded> {
    if (!file.url.startsWith(LOCAL_SCHEME)) {
      const loading = openUrl(file.url, options, context, undefined, { size: file.size, store });
      return file.tag ? loading.catch(asChange) : loading;
    }
    const blob = localFileIn(localFiles, file.url);
    const loaded = await openFile({ blob, name: file.path, options, context }, store);
    if (!loaded.stored) localFiles.set(loaded.origin.url, blob);
    return loaded;
  }

  await inPool(wanted, async (file) => {
    const { columns, segments, stored, ...loaded } = await load(file);
    const opened = { columns, segments, stored, signature: loaded.origin?.signature ?? '' };
    files.set(file.id, opened);
    schema = learn(schema, [{ ...file, opened }]);
    notes.push(...loaded.notes.map((note) => `${describeFile(file)}: ${note}`));
    job.report({ fraction: done() });
  });
  return { files, notes: notes.slice(0, MOST_NOTES) };
}

/** Opens files in batches. `keep` takes in each batch, and gives the segments that the set then has. */
async function openInBatches(
  origin: SetOrigin,
  wanted: readonly SetFile[],
  context: StatementContext,
  keep: (opened: Opened) => Promise<readonly Segment[]>,
): Promise<void> {
  const { catalog } = context;
  await context.sources.limit.admit(
    wanted.reduce((sum, file) => sum + bytesToOpen(file, origin), 0),
    context,
  );
  let count = 0;
  for (let start = 0; start < wanted.length; start += FILES_PER_COMMIT) {
    await catalog.writing(async () => {
      const opened = await openFiles(
        origin,
        wanted.slice(start, start + FILES_PER_COMMIT),
        context,
        () => ++count / wanted.length,
      );
      const listed = new Set((await keep(opened)).map(({ id }) => id));
      const made = [...opened.files.values()].flatMap(({ segments }) => segments);
      catalog.discard(made.filter((segment) => isInStore(segment) && !listed.has(segment.id)));
      origin = withOpened(origin, opened.files);
    });
  }
}

export async function openHeld(holder: Holder, wanted: readonly SetFile[], context: StatementContext): Promise<void> {
  if (!hasSet(holder.origin)) return;
  await openInBatches(holder.origin, wanted, context, ({ files }) =>
    holder.revise((origin) => withOpened(origin, files)),
  );
}

export const unopenedIn = ({ set }: SetOrigin): SetFile[] => set.files.filter(({ opened }) => !opened);

/** Opens every file of a set that nothing holds yet. It needs `catalog.writing`. */
export async function openAll(origin: SetOrigin, context: StatementContext): Promise<Described> {
  const notes = new Set<string>();
  let segments: readonly Segment[] = [];
  // A file is read again where a later one has widened a column.
  for (let wanted = unopenedIn(origin); wanted.length > 0; wanted = unopenedIn(origin)) {
    await openInBatches(origin, wanted, context, async (opened) => {
      for (const note of opened.notes) if (notes.size < MOST_NOTES) notes.add(note);
      const before = segments;
      ({ segments } = describedSet((origin = withOpened(origin, opened.files))));
      const listed = new Set(segments.map(({ id }) => id));
      context.catalog.discard(before.filter((segment) => isInStore(segment) && !listed.has(segment.id)));
      return segments;
    });
  }
  return describedSet(origin, [...notes]);
}
