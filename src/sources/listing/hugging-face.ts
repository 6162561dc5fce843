/** The tree of a repository on the Hugging Face Hub. */
import { LochanError } from '../../core/errors';
import { withKeyId } from '../http/keyring';
import { get, textOf } from '../http/request';
import { describeUrl } from '../http/url';
import { escapePath, type Location } from './location';
import type { Listing, Page } from './page';

interface Item {
  readonly type: 'file' | 'directory';
  readonly path: string;
  readonly size: number;
  readonly oid?: string;
}

const strange = (url: URL): LochanError =>
  new LochanError('network', `${describeUrl(url.href)} did not answer as the Hugging Face Hub does. Check the link.`);

function itemsIn(text: string, url: URL): readonly Item[] {
  try {
    return (JSON.parse(text) as Item[]).filter(({ path }) => path.length > 0);
  } catch {
    throw strange(url);
  }
}

async function pageAt(url: URL, location: Location, listing: Listing): Promise<Page> {
  const { prefix, isDeep, patience, signal } = listing;
  const [text, link] = await get(
    { url: withKeyId(url.href, location.keyId), patience, signal },
    async (reply) => [await textOf(reply), reply.headers.get('Link')] as const,
  );
  const entries = itemsIn(text, url)
    .filter(({ type, path }) => path.startsWith(prefix) && (type === 'file' || !isDeep))
    .map(({ type, path, size, oid }) => (type === 'file' ? { path, size, tag: oid } : { path: `${path}/` }));
  const target = link && /<([^>]+)>;\s*rel="next"/.exec(link)?.[1];
  if (!target) return { entries };
  // Only the cursor is taken from the link, so that keys go to no other host.
  const next = new URL(url);
  next.search = new URL(target, url).search;
  if (next.search === url.search) throw strange(url);
  return { entries, next: () => pageAt(next, location, listing) };
}

export function firstPage(location: Location, listing: Listing): Promise<Page> {
  const url = new URL(location.root);
  const repository = url.pathname.replace(/\/resolve\/([^/]+)\/$/, '/tree/$1');
  const folder = listing.prefix.replace(/\/?[^/]*$/, '');
  const type = /^\/(datasets|spaces)\//.test(repository) ? '' : '/models';
  url.pathname = `/api${type}${repository}${folder && `/${escapePath(folder)}`}`;
  url.search = listing.isDeep ? 'recursive=true' : '';
  return pageAt(url, location, listing);
}
