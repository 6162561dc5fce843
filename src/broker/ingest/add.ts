import type { StoredTable } from '../../catalog/dataset';
import { alreadyExists, type Draft } from '../../catalog/draft';
import type { Imports } from '../../catalog/imports';
import { LochanError } from '../../core/errors';
import { isNested } from '../../core/nested';
import { MOST_REPEATED_ROWS } from '../../plan/physical/join';
import { countRows } from '../../segments/statistics';
import { checkOptions } from '../../sources/check-options';
import type { Added, SourceOptions } from '../../sources/options';
import type { StatementContext } from '../context';
import { appendChecked } from '../writes/insert';
import { commit, inTurn, modify } from '../writes/target';
import { formats } from './formats';
import type { Loaded } from './load';
import { importsOf, readAddition, readReplacement, remembered, type Load, type Reading } from './next-file';

export function put(draft: Draft, path: readonly string[], loaded: Loaded, replace: boolean, imports?: Imports): void {
  const { columns, segments } = loaded;
  // The next version of a remote text is read in the conventions that this one showed.
  const { dateOrder, decimal } = loaded.settled ?? {};
  const origin = loaded.origin && { ...loaded.origin, options: { dateOrder, decimal, ...loaded.origin.options } };
  if (loaded.stored) draft.createTable(path, { columns, segments, origin, imports }, replace);
  else draft.createFile(path, { columns, segments, origin: loaded.origin }, replace);
}

/** A text is a name in the home space, and a list is the parts of a path. */
export function pathNamed(name: string | readonly string[]): readonly string[] {
  const path: readonly unknown[] = Array.isArray(name) ? name : [name];
  if (path.length > 0 && path.every((part) => typeof part === 'string' && part.trim() !== '')) return path as string[];
  throw new LochanError('invalid_argument', 'Give the dataset a name.');
}

/** The table with what else an appended file brings: the memory of it, and any new columns. */
function joinedBy(reading: Reading, table: StoredTable, { commit }: Draft): StoredTable {
  const imports = remembered(reading, commit, table.imports ?? { isInferred: false });
  const added = reading.columns.filter(({ field }) => field >= table.nextField);
  if (added.length === 0) return { ...table, imports };
  return {
    ...table,
    imports,
    table: { ...table.table, columns: [...table.table.columns, ...added] },
    nextField: Math.max(...added.map(({ field }) => field)) + 1,
    rewrittenAt: commit,
  };
}

/** In a join, every leaf reads all of a small table, and only the one that wrote it has it cached. */
function preloadIfSmall({ stored, columns, segments }: Loaded, { leaves, options }: StatementContext): void {
  if (!stored || options.storage === 'memory' || countRows(segments) > MOST_REPEATED_ROWS) return;
  const requests = columns.flatMap(({ field, type }) => (isNested(type) ? [] : { field, type }));
  const addresses = segments.map(({ id, rowCount }) => ({ id, rowCount }));
  for (const leaf of leaves) leaf.preload(addresses, requests);
}

/** Creates, replaces or appends to a dataset in one commit. */
export async function add(
  name: string | readonly string[],
  options: SourceOptions,
  context: StatementContext,
  load: Load,
): Promise<Added> {
  const path = pathNamed(name);
  checkOptions(options, Object.keys(formats));
  const { replace = false, append } = options;

  const created = await inTurn({ path }, context, async () => {
    const existing = context.snapshot.find(path);
    if (existing && append) return undefined;
    if (existing && !replace) throw alreadyExists(existing);
    const reading = await readReplacement(existing, options, load, context);
    const before = importsOf(existing, options);
    await commit(context, (draft) =>
      put(draft, path, reading, replace, remembered(reading, draft.commit, { options: before?.options })),
    );
    preloadIfSmall(reading, context);
    return reading;
  });
  const { segments, notes } =
    created ??
    (await modify({ path }, context, async (target) => {
      if (target.datasource) return (await import('../datasources/files')).appendFile(target, options, load, context);
      const reading = await readAddition(target, options, load, context);
      await appendChecked(target, reading.segments, context, undefined, (table, draft) =>
        joinedBy(reading, table, draft),
      );
      return reading;
    }));
  return { rowCount: countRows(segments), notes };
}
