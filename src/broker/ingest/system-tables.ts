import type { Dataset } from '../../catalog/dataset';
import type { Source } from '../../catalog/folder';
import { pathName, shortPath } from '../../catalog/path';
import { BIGINT, BOOLEAN, TIMESTAMPTZ, VARCHAR } from '../../core/types';
import { countRows } from '../../segments/statistics';
import type { Host } from '../../sources/host-options';
import { describeUrl } from '../../sources/http/url';
import { LOCAL_SCHEME, localName } from '../../sources/leaf';
import type { Origin } from '../../sources/origin';
import { quotePath } from '../../sql/printer';
import type { StatementContext } from '../context';
import { tableOf, type Columns } from '../system/table';
import type { Status } from './hosts/health';

interface Sourced {
  readonly dataset: Dataset;
  readonly origin: Origin;
}

const sourced = ({ snapshot }: StatementContext): Sourced[] =>
  [...snapshot.datasets.values()].flatMap((dataset) =>
    dataset.kind !== 'view' && dataset.origin ? [{ dataset, origin: dataset.origin }] : [],
  );

const named = ({ snapshot }: StatementContext): (Source & { readonly name: string })[] =>
  [...snapshot.folders.values()].flatMap(({ path, source }) => (source ? [{ ...source, name: path[0] }] : []));

interface Listed {
  readonly name: string;
  readonly datasetId?: string;
  readonly url: string;
  readonly host: Host;
  readonly status?: Status;
  readonly keys: string;
}

/** The sources that have a name, and the remote datasets that were added by themselves. */
function sources(context: StatementContext): Listed[] {
  const { started } = context.sources;
  const listed = (id: string, name: string, url: string, host: Host = {}, since = Infinity): Listed => {
    const given = host.keyId && started?.access.keyIds.has(host.keyId) ? 'in memory' : 'missing';
    const keys = !host.keyId ? 'none' : !host.keys ? given : host.keys.headers ? 'stored' : 'none';
    const added = since >= context.sources.openedAt && since < Infinity ? { checkedAt: since } : undefined;
    return { name, url, host, keys, status: started?.watch.health.statuses.get(id) ?? added };
  };
  const alone = sourced(context).filter(({ origin }) => !origin.source && !origin.url.startsWith(LOCAL_SCHEME));
  return [
    ...named(context).map(({ id, name, url, host }) => listed(id, name, url, host)),
    ...alone.map(({ dataset: { id, path }, origin }) => ({
      ...listed(id, pathName(path), origin.set?.locations[0] ?? origin.url, origin.host, origin.checkedAt),
      datasetId: id,
    })),
  ];
}

/** What adding each source and remote dataset again would take. */
const origins = (context: StatementContext) => [
  ...named(context).map(({ name, url, host }) => ({ name, id: undefined, urls: [url], host, options: {} })),
  ...sourced(context)
    .filter(({ origin }) => !origin.url.startsWith(LOCAL_SCHEME))
    .map(({ dataset: { id, path }, origin: { set, url, host = {}, options } }) => {
      return { name: pathName(path), id, urls: set?.locations ?? [url], host, options };
    }),
];

/** The files of tables that were imported without their rows, and those added in place that this tab lacks. */
const awaited = ({ snapshot, sources }: StatementContext) =>
  [...snapshot.datasets.values()].flatMap((dataset) => {
    if (dataset.kind !== 'file')
      return (dataset.kind === 'table' && dataset.imports?.awaited?.map((file) => ({ dataset, file }))) || [];
    const { url, set } = dataset.origin;
    const isLost = !set && url.startsWith(LOCAL_SCHEME) && !sources.started?.access.localFiles.has(url);
    return isLost ? [{ dataset: dataset as Dataset, file: localName(url) }] : [];
  });

const isPlain = (url: string): boolean => describeUrl(url) === new URL(url).href;

/** A named source always has a `keyId`. Where it was given no keys, it stores an empty set of them. */
const needsKeys = ({ keyId, keys }: Host): boolean => !!keyId && (!keys || Object.values(keys).some(Boolean));

const withoutIdentity = (host: Host): Host => ({ ...host, keyId: undefined, keys: undefined, user: undefined });

const isPublic = (urls: readonly string[], host: Host): boolean =>
  !needsKeys(host) && urls.every(isPlain) && (!host.endpoint || isPlain(host.endpoint));

const instant = (millis?: number): bigint | undefined => (millis === undefined ? undefined : BigInt(millis) * 1000n);
const count = (value?: number): bigint | undefined => (value === undefined ? undefined : BigInt(value));

const identity: Columns<Pick<Sourced, 'dataset'>> = {
  dataset_id: [VARCHAR, ({ dataset }) => dataset.id],
  path: [VARCHAR, ({ dataset }) => quotePath(shortPath(dataset.path))],
};

export const sourceTables = {
  'sys.sources': tableOf(sources, {
    name: [VARCHAR, ({ name }) => name],
    dataset_id: [VARCHAR, ({ datasetId }) => datasetId],
    kind: [
      VARCHAR,
      ({ url, host }) =>
        host.kind ??
        (/^s3/i.test(url) ? 's3' : /^hf:|^https:\/\/huggingface\.co\//i.test(url) ? 'huggingface' : 'http'),
    ],
    url: [VARCHAR, ({ url }) => describeUrl(url)],
    endpoint: [VARCHAR, ({ host }) => host.endpoint && describeUrl(host.endpoint)],
    region: [VARCHAR, ({ host }) => host.region],
    status: [VARCHAR, ({ status }) => (!status ? 'unknown' : status.cause ? 'down' : 'ok')],
    cause: [VARCHAR, ({ status }) => status?.cause],
    checked_at: [TIMESTAMPTZ, ({ status }) => instant(status?.checkedAt)],
    keys: [VARCHAR, ({ keys }) => keys],
    immutable: [BOOLEAN, ({ host }) => host.immutable ?? false],
    user_name: [VARCHAR, ({ host }) => host.user],
  }),
  'sys.origins': tableOf(origins, {
    name: [VARCHAR, ({ name }) => name],
    dataset_id: [VARCHAR, ({ id }) => id],
    urls: [VARCHAR, ({ urls, host }) => (isPublic(urls, host) ? JSON.stringify(urls) : null)],
    options: [
      VARCHAR,
      ({ urls, host, options }) =>
        isPublic(urls, host) ? JSON.stringify({ ...options, ...withoutIdentity(host) }) : null,
    ],
  }),
  'sys.source_entries': tableOf(
    (context) => named(context).flatMap(({ name, entries }) => entries.map((entry) => ({ ...entry, source: name }))),
    {
      source: [VARCHAR, ({ source }) => source],
      name: [VARCHAR, ({ name }) => name],
      kind: [VARCHAR, ({ isFolder }) => (isFolder ? 'folder' : 'file')],
      size: [BIGINT, ({ size }) => count(size)],
      path: [VARCHAR, ({ source, name }) => quotePath([source, name])],
    },
  ),
  'sys.files': tableOf(
    (context) => sourced(context).flatMap((item) => item.origin.set?.files.map((file) => ({ ...item, file })) ?? []),
    {
      ...identity,
      url: [VARCHAR, ({ file }) => (file.url.startsWith(LOCAL_SCHEME) ? file.path : describeUrl(file.url))],
      size: [BIGINT, ({ file }) => count(file.size)],
      opened: [BOOLEAN, ({ file }) => file.opened !== undefined],
      row_count: [BIGINT, ({ file }) => count(file.opened && countRows(file.opened.segments))],
    },
  ),
  'sys.awaited_files': tableOf(awaited, {
    ...identity,
    file: [VARCHAR, ({ file }) => file],
    in_place: [BOOLEAN, ({ dataset }) => dataset.kind === 'file'],
  }),
  'sys.schema_changes': tableOf(
    (context) =>
      sourced(context).flatMap((item) => item.origin.changes?.map((change) => ({ ...item, ...change })) ?? []),
    {
      ...identity,
      changed_at: [TIMESTAMPTZ, ({ at }) => instant(at)],
      change: [VARCHAR, ({ change }) => change],
      column_name: [VARCHAR, ({ column }) => column],
      old_type: [VARCHAR, ({ from }) => from],
      new_type: [VARCHAR, ({ to }) => to],
      file: [VARCHAR, ({ file }) => file],
    },
  ),
};
