import type { Dataset } from '../../catalog/dataset';
import { Draft } from '../../catalog/draft';
import { pathName } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import { parseHead } from '../../segments/format';
import { checkRules, oneOf } from '../../sources/check-options';
import { LOCAL_SCHEME } from '../../sources/leaf';
import type { StatementContext } from '../context';
import type { ImportedWorkspace, WorkspaceImport } from '../protocol';
import { originOf } from './addresses';
import { FrameReader } from './frames';
import { Merger } from './merge';
import { readRecords, type Archive } from './records';
import { isLocked } from './secrets';
import { REMOVED } from './sql-secrets';

const MOST_NAMED = 8;

const listed = (names: readonly string[]): string =>
  names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '');

const values = <T>(edits: ReadonlyMap<string, T | undefined>): T[] => [...edits.values()].flatMap((item) => item ?? []);

const segmentsIn = ({ datasets }: Draft): string[] =>
  values(datasets).flatMap((dataset) => (dataset.kind === 'table' ? dataset.table.segments.map(({ id }) => id) : []));

function notesOf(draft: Draft, { kept }: Merger, { hasRows }: Archive): string[] {
  const names = (test: (dataset: Dataset) => unknown): string[] =>
    values(draft.datasets).flatMap((dataset) => (test(dataset) ? pathName(dataset.path) : []));
  const isAwaiting = (dataset: Dataset): boolean =>
    !!originOf(dataset)?.url.startsWith(LOCAL_SCHEME) ||
    (dataset.kind === 'table' && !!dataset.imports?.awaited?.length);
  const notes = {
    'Kept as this workspace has them': kept,
    'Add the files of these again, to give them their rows': names(isAwaiting),
    'These have no rows': names((dataset) => !hasRows && dataset.kind === 'table' && !isAwaiting(dataset)),
    'Keys and signed URLs are not exported. Give those of these again': [
      ...values(draft.folders).flatMap(({ path, source }) => (isLocked(source?.host) ? path : [])),
      ...names((dataset) =>
        dataset.kind === 'view'
          ? dataset.sql.includes(`'${REMOVED}`)
          : !dataset.origin?.source && isLocked(dataset.origin?.host),
      ),
      ...values(draft.streams).flatMap(({ name, host }) => (isLocked(host) ? name : [])),
    ],
    'These streams are paused': values(draft.streams).map(({ name }) => name),
  };
  return Object.entries(notes).flatMap(([note, subjects]) => (subjects.length ? `${note}: ${listed(subjects)}.` : []));
}

/** Stores the file's segments as it reads them, and lists them in one commit once all of the file has passed its checks. */
export async function importWorkspace(
  file: Blob,
  options: WorkspaceImport,
  context: StatementContext,
): Promise<ImportedWorkspace> {
  checkRules(options, { existing: oneOf('keep', 'replace') });
  const { catalog, store, signal } = context;
  const reader = new FrameReader(file, (file as Partial<File>).name || 'The file');
  await reader.begin();
  const archive = await readRecords(reader);

  function merge(draft: Draft): Merger {
    const merger = new Merger(archive, draft, options.existing);
    if (options.existing || merger.clashes.length === 0) return merger;
    throw new LochanError(
      'already_exists',
      `This workspace already has ${listed(merger.clashes)}, so nothing was imported. Set the option existing to keep or to replace them.`,
    );
  }
  const trial = new Draft(context.snapshot);
  merge(trial);
  const wanted = new Set(segmentsIn(trial));

  return catalog.writing(async () => {
    for (const { id } of archive.segments) {
      signal.throwIfAborted();
      const chunks = [await reader.bytes()];
      const { length } = reader.understood(() => parseHead(chunks[0]).directory.chunks);
      while (chunks.length < length) chunks.push(await reader.bytes());
      if (wanted.has(id)) await store.chunks.write(id, chunks);
      context.report({ fraction: reader.fraction });
    }
    reader.end();
    signal.throwIfAborted();
    return catalog.commit((draft) => {
      const merger = merge(draft);
      if (segmentsIn(draft).join() !== [...wanted].join())
        throw new LochanError('conflict', 'The workspace was changed meanwhile, so nothing was imported. Try again.');
      return { datasets: values(draft.datasets).map(({ path }) => path), notes: notesOf(draft, merger, archive) };
    });
  });
}
