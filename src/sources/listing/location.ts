import { LochanError } from '../../core/errors';
import type { Host } from '../host-options';
import { withKeyId } from '../http/keyring';
import { httpUrl } from '../http/url';
import { isGlob } from './glob';

/** A file, a folder or a glob, on some host. */
export interface Location {
  /** How its folders are listed. A plain web host may turn out to be a bucket. */
  readonly kind: 's3' | 'huggingface' | 'http';
  /** The URL under which files lie by their paths. It ends with a slash, and may have user info and a query. */
  readonly root: string;
  /** Without escapes. A folder's is empty or ends with a slash. */
  readonly path: string;
  readonly isGlob: boolean;
  /** The URL of the location as one file. */
  readonly url: string;
  readonly keyId?: string;
}

const HUGGING_FACE = 'https://huggingface.co';
const HUGGING_FACE_PATH = /^hf:\/\/(?:(datasets|spaces)\/)?([^/@]+\/[^/@]+)(?:@(refs\/\w+\/\w+|[^/]+))?(?:\/(.*))?$/is;
const HUGGING_FACE_PAGE =
  /^\/((?:datasets\/|spaces\/)?[^/]+\/[^/]+)(?:\/(blob|tree|resolve)\/(refs\/\w+\/\w+|[^/]+)(?:\/(.*))?|\/viewer\b.*|\/?)$/;

/** A stray percent sign stands for itself. */
export function unescapePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

export const escapePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

export function urlIn({ root, keyId }: Pick<Location, 'root' | 'keyId'>, path: string): string {
  const url = new URL(root);
  url.pathname += escapePath(path);
  return withKeyId(url.href, keyId);
}

export const isFolder = ({ path, isGlob }: Location): boolean => !isGlob && (path === '' || path.endsWith('/'));

const withSlash = (url: string): string => url.replace(/\/*$/, '/');

function bucketRoot(bucket: string, { endpoint, region }: Host): string {
  if (endpoint) return `${withSlash(httpUrl(endpoint))}${bucket}/`;
  const host = region ? `s3.${region}.amazonaws.com` : 's3.amazonaws.com';
  // The certificate of AWS covers no name with further dots.
  return bucket.includes('.') ? `https://${host}/${bucket}/` : `https://${bucket}.${host}/`;
}

function repositoryRoot(base: string, repository: string, revision = 'main'): string {
  const root = new URL(base);
  const name = revision === '~parquet' ? 'refs/convert/parquet' : unescapePath(revision);
  root.pathname = `/${repository}/resolve/${encodeURIComponent(name)}/`;
  return root.href;
}

const malformed = (form: string): LochanError =>
  new LochanError('invalid_argument', `Write this as ${form}. Give keys as options, never in the path.`);

/** Understands what a user typed or pasted. */
export function locate(text: string, host: Host = {}): Location {
  const { keyId, endpoint } = host;
  const at = (kind: Location['kind'], root: string, path: string, glob = isGlob(path)): Location => ({
    kind,
    root,
    path,
    isGlob: glob,
    url: urlIn({ root, keyId }, path),
    keyId,
  });
  // Messages show paths, so one must not hold what is meant as a query string.
  const hasQuery = /\?[^/]*=[^/]*$|\?.*&/.test(text);
  if (/^s3a?:/i.test(text)) {
    const [, bucket, path = ''] = /^s3a?:\/\/([\w.-]+)(?:\/(.*))?$/is.exec(text) ?? [];
    if (!bucket || hasQuery) throw malformed('s3://bucket/path');
    return at('s3', bucketRoot(bucket, host), path);
  }
  if (/^hf:/i.test(text)) {
    const [, type, name, revision, path = ''] = HUGGING_FACE_PATH.exec(text) ?? [];
    if (!name || hasQuery || /[:?]/.test(name)) throw malformed('hf://datasets/owner/name/path');
    const repository = type ? `${type.toLowerCase()}/${name}` : name;
    return at('huggingface', repositoryRoot(httpUrl(endpoint ?? HUGGING_FACE), repository, revision), path);
  }

  const url = new URL(httpUrl(text));
  const [, repository, view, revision, rest = ''] = HUGGING_FACE_PAGE.exec(url.pathname) ?? [];
  const isHub = ['huggingface.co', 'hf.co'].includes(url.hostname) || (view && repository.startsWith('datasets/'));
  if (repository && isHub) {
    const path = unescapePath(view === 'tree' && rest ? withSlash(rest) : rest);
    const location = at('huggingface', repositoryRoot(url.href, repository, revision), path, rest.includes('*'));
    return view === 'resolve' ? { ...location, url: withKeyId(url.href, keyId) } : location;
  }
  const root = new URL(url);
  root.pathname = '/';
  const location = at('http', root.href, unescapePath(url.pathname.slice(1)), url.pathname.includes('*'));
  // A signed URL is good only as it was spelled.
  return { ...location, url: withKeyId(url.href, keyId) };
}
