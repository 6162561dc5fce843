/** Offers a folder as a bucket, which the engine already knows how to list and to read by ranges. */
import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, isAbsolute, join, relative, sep } from 'node:path';
import send from 'send';
import { unescapePath } from '../sources/listing/location';
import { refuse, type Handler } from './http';
import type { Offer } from './server';

interface Found {
  /** With links resolved. */
  readonly file: string;
  readonly stats: Stats;
}

const ABSENT = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'];

/** A leading dot marks both the way out of a folder and files such as `.env`. */
const isOffLimits = (path: string): boolean => isAbsolute(path) || path.split(sep).some((part) => part.startsWith('.'));

/** What lies at `path`, unless it is hidden or a link leads out of `root`. */
async function find(root: string, path: string): Promise<Found | undefined> {
  try {
    const named = join(root, path);
    if (isOffLimits(relative(root, named))) return undefined;
    const file = await realpath(named);
    return isOffLimits(relative(root, file)) ? undefined : { file, stats: await stat(file) };
  } catch (error) {
    if (ABSENT.includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/** The elements for what starts with `prefix`. `above` has the folders on the way here, to which a link may lead back. */
async function list(root: string, prefix: string, isDeep: boolean, above: readonly string[] = []): Promise<string> {
  const parent = prefix.slice(0, prefix.lastIndexOf('/') + 1);
  const folder = await find(root, parent);
  if (!folder?.stats.isDirectory() || above.includes(folder.file)) return '';
  const paths = (await readdir(folder.file)).map((name) => parent + name).filter((path) => path.startsWith(prefix));
  const elements = paths.map(async (path) => {
    const { stats } = (await find(root, path)) ?? {};
    const key = encodeURIComponent(path);
    if (stats?.isFile()) {
      const date = stats.mtime.toISOString();
      return `<Contents><Key>${key}</Key><Size>${stats.size}</Size><LastModified>${date}</LastModified></Contents>`;
    }
    if (!stats?.isDirectory()) return '';
    if (isDeep) return list(root, `${path}/`, true, [...above, folder.file]);
    return `<CommonPrefixes><Prefix>${key}/</Prefix></CommonPrefixes>`;
  });
  return (await Promise.all(elements)).join('');
}

export async function offerFolder(folder: string): Promise<Offer & { readonly path: string }> {
  const root = await realpath(folder).catch(() => undefined);
  if (!root || !(await stat(root)).isDirectory()) throw new Error(`There is no folder at ${folder}.`);
  // Each folder has an address of its own, so that a dataset of one never shows a file of another.
  const path = `/folder-${createHash('sha256').update(root).digest('hex').slice(0, 12)}/`;

  const handle: Handler = async (request, response, { pathname, searchParams }) => {
    if (!pathname.startsWith(path) || !['GET', 'HEAD'].includes(request.method ?? '')) return false;
    response.setHeader('Cache-Control', 'no-store');
    if (pathname === path) {
      const elements = await list(root, searchParams.get('prefix') ?? '', !searchParams.has('delimiter'));
      response.writeHead(200, { 'Content-Type': 'application/xml' });
      response.end(`<ListBucketResult><EncodingType>url</EncodingType>${elements}</ListBucketResult>`);
      return true;
    }
    const found = await find(root, unescapePath(pathname.slice(path.length)));
    if (!found?.stats.isFile()) return refuse(response, 404, 'The folder has no such file.');
    // A page among the files must not run on the origin that holds the user's workspace.
    response.setHeader('Content-Type', 'application/octet-stream');
    send(request, encodeURIComponent(relative(root, found.file)), { root }).pipe(response);
    return true;
  };
  return { path, handle, meta: { folder: path, 'folder-name': basename(root) } };
}
