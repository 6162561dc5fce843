/** The first level of metadata: which files there are, without opening any. */
import { LochanError } from '../../../core/errors';
import type { Host } from '../../../sources/host-options';
import { FIRST_CONTACT, type Patience } from '../../../sources/http/request';
import { describeLocation, fileAt, listFiles } from '../../../sources/listing';
import { isFolder, locate } from '../../../sources/listing/location';
import type { ReadOptions } from '../../../sources/options';
import type { ListedFile } from '../../../sources/origin';
import { emptySet, withListing, type SetOrigin } from '../../../sources/sets/file-set';
import type { StatementContext } from '../../context';
import { formats } from '../formats';
import { openUrl } from '../load';
import { describedSet, type Described } from './holder';

type FormatName = keyof typeof formats;

const formatsOf = (files: readonly ListedFile[]): FormatName[] =>
  (Object.keys(formats) as FormatName[]).filter((name) => files.some(({ path }) => formats[name].extension.test(path)));

/** Hive names its files `000000_0`. A name in capitals is a README or a LICENSE. */
const isBare = ({ path }: ListedFile): boolean => /(^|\/)[^./]*[^./A-Z][^./]*$/.test(path);

/** The data among the files of a folder. Files of two formats may or may not be one dataset, so that is asked. */
export function dataFiles<File extends ListedFile>(
  files: readonly File[],
  options: ReadOptions,
  folder: string,
): File[] {
  const found = formatsOf(files);
  if (!options.format && found.length > 1) {
    const titles = found.map((name) => formats[name].title).join(' and ');
    throw new LochanError('ambiguous', `${folder} has ${titles} files. Choose with the option format, or with a glob.`);
  }
  const format = options.format ?? found.at(0);
  if (format && found.includes(format))
    return files.filter((file) => formats[format].extension.test(file.path) || isBare(file));
  return files.filter(
    (file) => formatsOf([file]).length === 0 && (isBare(file) || !/\.md$|(^|\/)[A-Z]+(\.txt)?$/.test(file.path)),
  );
}

/** Lists the locations of a set, in their order. */
export async function listAll(
  { set, options, host }: Pick<SetOrigin, 'set' | 'options' | 'host'>,
  patience: Patience,
  signal: AbortSignal,
): Promise<ListedFile[]> {
  const lists: ListedFile[][] = [];
  for (const text of set.locations) {
    const location = locate(text, host);
    if (!location.isGlob && !isFolder(location)) lists.push([fileAt(location)]);
    else {
      const files = await listFiles(location, patience, signal);
      lists.push(location.isGlob ? files : dataFiles(files, options, describeLocation(location)));
    }
  }
  return lists.flat();
}

export interface Target {
  readonly locations: readonly string[];
  readonly options: ReadOptions;
  readonly host?: Host;
  readonly source?: string;
}

export async function describeSet(
  { locations, options, host, source }: Target,
  signal: AbortSignal,
): Promise<Described> {
  const [first] = locations.map((text) => locate(text, host));
  const url = first.url.split('#')[0];
  const blank = { url, options, host, source, signature: '', checkedAt: 0, set: emptySet(locations) };
  const files = await listAll(blank, FIRST_CONTACT, signal);
  if (files.length === 0)
    throw new LochanError('not_found', `There are no data files at ${describeLocation(first)}. Check the path.`);
  // A folder keeps its format, so that a stray file of another does not stop it later.
  const format = options.format ?? (locations.length === 1 && isFolder(first) ? formatsOf(files).at(0) : undefined);
  return describedSet(withListing({ ...blank, options: { ...options, format } }, files));
}

const hasCode = (error: unknown, codes: readonly string[]): boolean =>
  error instanceof LochanError && codes.includes(error.code);

const MISSES = ['not_found', 'network', 'unsupported', 'bad_file'];

/** Tries a second guess where the first fails with one of `codes`. If both miss, the first has the say. */
async function either<T>(first: () => Promise<T>, second: () => Promise<T>, codes: readonly string[]): Promise<T> {
  try {
    return await first();
  } catch (error) {
    if (!hasCode(error, codes)) throw error;
    return second().catch((other: unknown) => Promise.reject(hasCode(other, MISSES) ? error : other));
  }
}

/** Opens one file, or lists many. `into` asks for a copy of a file in that table's columns. */
export async function describe(
  target: Target,
  context: StatementContext,
  into?: Parameters<typeof openUrl>[3],
): Promise<Described> {
  const { locations, options, host, source } = target;
  const location = locate(locations[0], host);
  const asFile = async (): Promise<Described> => {
    const loaded = await openUrl(location.url, options, context, into);
    return { ...loaded, origin: { ...loaded.origin, host, source } };
  };
  const asSet = (given = locations): Promise<Described> => {
    if (!into) return describeSet({ ...target, locations: given }, context.signal);
    throw manyCannotBeAppended();
  };
  if (locations.length > 1 || location.isGlob) return asSet();
  const isWeb = /^http/i.test(locations[0]);
  if (!isFolder(location)) {
    if (options.filename || options.hivePartitioning) return asSet();
    // Spark writes a folder with the name of a file.
    return into || isWeb ? asFile() : either(asFile, () => asSet([`${locations[0]}/`]), ['not_found']);
  }
  if (location.kind !== 'http') return asSet();
  // On a plain web host, a URL that ends with a slash may well give a file.
  if (into) return asFile();
  return new URL(location.url).search ? either(asFile, asSet, MISSES) : either(asSet, asFile, MISSES);
}

export const manyCannotBeAppended = (): LochanError =>
  new LochanError(
    'unsupported',
    'Many files cannot be appended at once. Add them as a dataset, and INSERT … BY NAME from that.',
  );
