/** CREATE, ALTER and DROP STREAM. They change the catalog, which every tab's connectors follow. */
import type { Snapshot } from '../../catalog/catalog';
import { pathKey, pathOf } from '../../catalog/path';
import type { Stream } from '../../catalog/stream';
import { LochanError } from '../../core/errors';
import { newId } from '../../core/ids';
import { didYouMean } from '../../core/suggest';
import { describeUrl } from '../../sources/http/url';
import type { Name, StatementOf } from '../../sql/ast';
import { unsupported } from '../../sql/cursor';
import type { StatementContext } from '../context';
import type { Access } from '../ingest/hosts/access';
import { commit, findColumn, requireTable } from '../writes/target';
import { definitionOf } from './definition';
import { pathOfTable } from './delivery';

/** How long a pause waits for the tab that runs the stream. */
const STOPPING_MILLIS = 10_000;

const findStream = ({ streams }: Snapshot, { text }: Name): Stream | undefined =>
  findColumn([...streams.values()], text);

const sourceOf = ({ connector, url, options }: Pick<Stream, 'connector' | 'url' | 'options'>): string =>
  JSON.stringify([connector, url && describeUrl(url), options.offset]);

export async function createStream(
  statement: StatementOf<'createStream'>,
  access: Access,
  context: StatementContext,
): Promise<void> {
  const { name, table: target } = statement;
  if (!context.store.locks) throw unsupported('streams in a browser without Web Locks', name.span);
  const { hostOptions, after, ...definition } = definitionOf(statement);
  const host = access.hostFor(hostOptions);
  await commit(context, (draft) => {
    const { snapshot } = draft;
    const old = findStream(snapshot, name);
    if (old && statement.ifNotExists) return;
    if (old && !statement.orReplace)
      throw new LochanError(
        'already_exists',
        `A stream named "${old.name}" already exists. Replace it, or choose another name.`,
        name.span,
      );
    const table = snapshot.find(target.path) && requireTable(snapshot, target);
    const path = table?.path ?? draft.pathFor(pathOf(target.path));
    const defined = { ...definition, name: name.text, path, tableId: table?.id, host, revision: draft.commit };
    const goesOn =
      old &&
      after === undefined &&
      sourceOf(old) === sourceOf(definition) &&
      pathKey(pathOfTable(old, snapshot)) === pathKey(path);
    const start = goesOn
      ? old
      : { id: newId(), position: { offset: after }, appended: 0, skipped: 0, rejected: 0, createdAt: Date.now() };
    if (old) draft.streams.set(old.id, undefined);
    draft.streams.set(start.id, { ...start, ...defined, status: 'STARTING', error: undefined });
  });
}

export async function controlStream(
  { name, action, ifExists }: StatementOf<'controlStream'>,
  context: StatementContext,
): Promise<void> {
  const stream = await commit(context, (draft) => {
    const found = findStream(draft.snapshot, name);
    if (!found && !ifExists) {
      const hint = didYouMean(
        name.text,
        Array.from(draft.snapshot.streams.values(), (other) => other.name),
      );
      throw new LochanError('not_found', `There is no stream named "${name.text}".${hint}`, name.span);
    }
    if (!found || (action === 'resume' && found.status === 'RUNNING')) return undefined;
    const status = action === 'pause' ? 'PAUSED' : 'STARTING';
    draft.streams.set(
      found.id,
      action === 'drop' ? undefined : { ...found, status, error: undefined, revision: draft.commit },
    );
    return found;
  });
  // Its lock is free once what it had received is stored. The pause stands even if the wait is cut short.
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(STOPPING_MILLIS)]);
  if (stream && action === 'pause')
    await Promise.allSettled([context.store.locks?.inTurn(stream.id, signal, async () => undefined)]);
}
