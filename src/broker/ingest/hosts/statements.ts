import { isInTrino } from '../../../catalog/dataset';
import type { Source } from '../../../catalog/folder';
import { LochanError } from '../../../core/errors';
import { didYouMean } from '../../../core/suggest';
import { BIGINT, VARCHAR } from '../../../core/types';
import { vectorOf } from '../../../core/vector';
import { LOCAL_SCHEME } from '../../../sources/leaf';
import { emptySet, hasSet, withListing } from '../../../sources/sets/file-set';
import type { DatasetName, StatementOf } from '../../../sql/ast';
import { quotePath } from '../../../sql/printer';
import type { Rows, StatementContext } from '../../context';
import { drop } from '../../writes/drop';
import { commit, requireDataset } from '../../writes/target';
import { openUrl } from '../load';
import type { Hosts } from '.';
import { describeSet } from './discovery';
import { isOnlyGone } from './watch';

function requireSource({ path, span }: DatasetName, { snapshot }: StatementContext): Source {
  const source = snapshot.findFolder(path.slice(0, 1))?.source;
  if (source) return source;
  const names = [...snapshot.folders.values()].flatMap((folder) => (folder.source ? folder.path : []));
  throw new LochanError('not_found', `There is no source named "${path[0]}".${didYouMean(path[0], names)}`, span);
}

/** Describes a dataset anew, without what was learned or cached. It keeps its id, and so its reflections and notes. */
export async function forget(hosts: Hosts, id: string, context: StatementContext): Promise<void> {
  const dataset = context.snapshot.datasets.get(id);
  if (isInTrino(dataset)) return (await hosts.named.trino()).forget(dataset, context);
  const holder = hosts.holderOf(id);
  if (!holder) return;
  const { origin } = holder;
  const forgetting = context.catalog.writing(async () => {
    if (!origin.url.startsWith(LOCAL_SCHEME)) {
      const described = await (hasSet(origin)
        ? describeSet({ ...origin, locations: origin.set.locations }, context.signal)
        : openUrl(origin.url, origin.options, context));
      await holder.replace({ ...described, origin: { ...origin, ...described.origin } });
    } else if (hasSet(origin)) {
      const files = origin.set.files.map(({ url, path, size }) => ({ url, path, size }));
      await holder.revise((now) => withListing({ ...now, set: emptySet(now.set.locations) }, files));
    }
  });
  await forgetting.catch(async (failure: unknown) => {
    if (!isOnlyGone(holder, failure)) throw failure;
    await commit(context, (draft) => {
      const dataset = draft.snapshot.datasets.get(id);
      if (dataset) draft.drop(dataset);
    });
  });
}

/** REFRESH METADATA and FORGET METADATA of a dataset. One without an origin has nothing to refresh. */
export async function alterMetadata(
  hosts: Hosts,
  statement: StatementOf<'alter'>,
  context: StatementContext,
): Promise<void> {
  const { name, ifExists, action } = statement;
  if (ifExists && !context.snapshot.find(name.path)) return;
  const { id } = requireDataset(context.snapshot, name);
  await (action.kind === 'forgetMetadata' ? forget(hosts, id, context) : hosts.refresh(id, context));
}

async function showFiles(hosts: Hosts, name: DatasetName, context: StatementContext): Promise<Rows> {
  const source = requireSource(name, context);
  const entries = await hosts.named.browse(source, name.path.slice(1), context.signal);
  if (!entries) throw new LochanError('not_found', `There is no folder "${name.path.join('.')}".`, name.span);
  const columns = {
    name: vectorOf(
      VARCHAR,
      entries.map((entry) => entry.name),
    ),
    kind: vectorOf(
      VARCHAR,
      entries.map(({ isFolder }) => (isFolder ? 'folder' : source.host.kind === 'trino' ? 'table' : 'file')),
    ),
    size: vectorOf(
      BIGINT,
      entries.map(({ size }) => (size === undefined ? null : BigInt(size))),
    ),
    path: vectorOf(
      VARCHAR,
      entries.map((entry) => quotePath([...name.path, entry.name])),
    ),
  };
  return {
    fields: Object.entries(columns).map(([name, { type }]) => ({ name, type })),
    batches: [{ rowCount: entries.length, vectors: Object.values(columns) }],
  };
}

export async function executeOnSource(
  hosts: Hosts,
  statement: StatementOf<'source'>,
  context: StatementContext,
): Promise<Rows | void> {
  const { action, name, ifExists = false, cascade = false, span } = statement;
  if (action === 'show files') return showFiles(hosts, name, context);
  if (ifExists && !context.snapshot.findFolder(name.path)) return;
  const source = requireSource(name, context);
  if (action === 'refresh status') return hosts.named.checkStatus(source);
  if (action === 'drop') return drop({ kind: 'drop', what: 'schema', name, ifExists, cascade, span }, context);
  await hosts.named.discover(source, context.signal);
  for (const [id, dataset] of context.snapshot.datasets) {
    const origin = dataset.kind === 'view' ? undefined : dataset.origin;
    if (origin?.source !== source.id) continue;
    if (action === 'forget metadata') await forget(hosts, id, context);
    else
      await hosts
        .refresh(id, context)
        .catch((failure: unknown) => isOnlyGone({ origin }, failure) || Promise.reject(failure));
  }
}
