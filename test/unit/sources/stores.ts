/** Hosts that list their files, made of the plain one. */
import { startHost } from './host';

const xml = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** The bucket `lake`, in the path style. Pages are short, and tokens need escaping. */
export async function startBucket(pageSize = 1000) {
  const host = await startHost();
  const objects = new Map<string, { size: number; version: number }>();
  let versions = 0;
  const pathOf = (key: string) => `/lake/${key.split('/').map(encodeURIComponent).join('/')}`;
  const bucket = {
    host,
    options: { endpoint: host.origin },
    /** Gives a status with which to refuse a request. */
    refuse: undefined as ((headers: Record<string, unknown>) => number | undefined) | undefined,
    put(key: string, content: Uint8Array | string) {
      objects.set(key, { size: Buffer.byteLength(content), version: versions++ });
      return host.publish(pathOf(key), content);
    },
    remove(key: string) {
      objects.delete(key);
      host.remove(pathOf(key));
    },
    /** The keys that were asked for since the last call. */
    opened() {
      const paths = host.requests.splice(0).map(({ url }) => decodeURIComponent(url));
      return [...new Set(paths.filter((path) => !path.includes('list-type')).map((path) => path.slice(6)))].sort();
    },
  };
  host.habit = (request, response) => {
    const status = bucket.refuse?.(request.headers);
    if (status) return Boolean(response.writeHead(status).end());
    const { searchParams: query, pathname } = new URL(request.url, host.origin);
    if (!query.has('list-type') || pathname !== '/lake/') return undefined;
    const prefix = query.get('prefix');
    const fold = (key: string) =>
      (query.has('delimiter') && prefix + /^[^/]*\/?/.exec(key.slice(prefix.length))[0]) || key;
    const names = [...new Set([...objects.keys()].filter((key) => key.startsWith(prefix)).map(fold))].sort();
    const start = Number(/^a\+b\/(\d+)=$/.exec(query.get('continuation-token') ?? 'a+b/0=')[1]);
    const items = names.slice(start, start + pageSize).map((name) => {
      const escaped = xml(encodeURIComponent(name).replaceAll('%20', '+'));
      if (!objects.has(name)) return `<CommonPrefixes><Prefix>${escaped}</Prefix></CommonPrefixes>`;
      const { size, version } = objects.get(name);
      return `<Contents><Key>${escaped}</Key><Size>${size}</Size><ETag>&quot;${version}&quot;</ETag></Contents>`;
    });
    const next =
      start + pageSize < names.length ? `<NextContinuationToken>a+b/${start + pageSize}=</NextContinuationToken>` : '';
    const head = `<EncodingType>url</EncodingType><IsTruncated>${next !== ''}</IsTruncated>${next}`;
    return Boolean(
      response.end(`<?xml version="1.0"?>\n<ListBucketResult>${head}${items.join('')}</ListBucketResult>`),
    );
  };
  return bucket;
}

/** The dataset `acme/trips` on a hub that lists two files a page, and redirects to a CDN whose links expire. */
export async function startHub(files: Record<string, Uint8Array | string>) {
  const [hub, cdn] = await Promise.all([startHost(), startHost()]);
  let era = 0;
  for (const [path, content] of Object.entries(files)) cdn.publish(`/${path}`, content);
  cdn.habit = (request, response) =>
    !request.url.endsWith(`?Signature=s${era}`) && Boolean(response.writeHead(403).end());
  hub.habit = (request, response) => {
    const { pathname, searchParams } = new URL(request.url, hub.origin);
    const file = /^\/datasets\/acme\/trips\/resolve\/main\/(.*)/.exec(pathname)?.[1];
    if (file in files)
      return Boolean(response.writeHead(302, { Location: `${cdn.origin}/${file}?Signature=s${era}` }).end());
    const folder = /^\/api\/datasets\/acme\/trips\/tree\/main\/?(.*)/.exec(pathname)?.[1];
    if (folder === undefined) return undefined;
    const paths = Object.keys(files).filter((path) => path.startsWith(folder));
    const start = Number(searchParams.get('cursor'));
    searchParams.set('cursor', String(start + 2));
    if (start + 2 < paths.length) response.setHeader('Link', `<${hub.origin}${pathname}?${searchParams}>; rel="next"`);
    const items = paths.map((path) => ({ type: 'file', path, oid: path, size: Buffer.byteLength(files[path]) }));
    return Boolean(response.end(JSON.stringify(items.slice(start, start + 2))));
  };
  return { hub, cdn, expireLinks: () => era++, close: () => [hub, cdn].forEach((host) => host.close()) };
}
