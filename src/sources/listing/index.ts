import { LochanError } from '../../core/errors';
import type { Patience } from '../http/request';
import { describeUrl } from '../http/url';
import type { ListedFile } from '../origin';
import { compileGlob, literalPrefix } from './glob';
import { unescapePath, urlIn, type Location } from './location';
import type { Entry, Listing } from './page';

export const MOST_FILES = 100_000;
/** How many keys a glob may pass over. */
const MOST_PAGES = 1000;

export const describeLocation = ({ root, path }: Location): string => describeUrl(root) + path;

/** What tools leave beside their data: `_SUCCESS`, `.part-0.crc`, `_temporary/`. */
export const isHidden = (path: string): boolean => /(^|\/)(\.|_[^/=]*(\/|$))/.test(path);

/** The entries that `keeps` is true of, in the order of their paths. */
export async function list(location: Location, listing: Listing, keeps: (entry: Entry) => boolean): Promise<Entry[]> {
  const { firstPage } = await (location.kind === 'huggingface' ? import('./hugging-face') : import('./bucket'));
  const entries: Entry[] = [];
  for (let page = await firstPage(location, listing), count = 1; ; page = await page.next(), count++) {
    entries.push(...page.entries.filter(keeps));
    if (entries.length > MOST_FILES || count > MOST_PAGES) {
      const message = `${describeLocation(location)} has over ${MOST_FILES.toLocaleString('en')} files. Give a narrower folder.`;
      throw new LochanError('limit_exceeded', message);
    }
    if (!page.next) return entries.sort((a, b) => (a.path < b.path ? -1 : 1));
  }
}

/** The files that a glob matches, or all those in and below a folder. None is opened. */
export async function listFiles(location: Location, patience: Patience, signal: AbortSignal): Promise<ListedFile[]> {
  const { path, isGlob } = location;
  const prefix = isGlob ? literalPrefix(path) : path;
  const pattern = isGlob ? compileGlob(path.endsWith('/') ? `${path}**` : path) : /^/;
  if (!pattern) throw new LochanError('invalid_argument', `${describeLocation(location)} is not a valid glob.`);
  const isDeep = !isGlob || /\/|\*\*/.test(path.slice(prefix.length));
  // A name that the user spelled out, even in part, is not hidden.
  const isWanted = ({ path }: Entry): boolean =>
    !isHidden(prefix.endsWith('/') || !prefix ? path.slice(prefix.length) : `x${path.slice(prefix.length)}`);
  const entries = await list(
    location,
    { prefix, isDeep, patience, signal },
    (entry) => Boolean(entry.size) && isWanted(entry) && pattern.test(entry.path),
  );
  return entries.map((entry) => ({ ...entry, url: urlIn(location, entry.path) }));
}

/** A file that was named by its URL. */
export const fileAt = ({ url }: Location): ListedFile => ({ url, path: unescapePath(new URL(url).pathname) });
