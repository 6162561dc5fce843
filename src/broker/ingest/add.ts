import type { StoredTable } from '../../catalog/dataset';
import { alreadyExists, type Draft } from '../../catalog/draft';
import type { TableColumn } from '../../catalog/table';
import { LochanError } from '../../core/errors';
import { countRows } from '../../segments/statistics';
import { checkOptions } from '../../sources/check-options';
import type { Added, ReadOptions, SourceOptions } from '../../sources/options';
import type { StatementContext } from '../context';
import { appendChecked } from '../writes/insert';
import { commit, inTurn, modify } from '../writes/target';
import { formats } from './formats';
import type { Loaded } from './load';

export function put(draft: Draft, path: readonly string[], loaded: Loaded, replace: boolean): void {
  const { columns, segments } = loaded;
  if (loaded.stored) draft.createTable(path, { columns, segments, origin: loaded.origin }, replace);
  else draft.createFile(path, { columns, segments, origin: loaded.origin }, replace);
}

/** Creates, replaces or appends to a dataset in one commit. `load` gets the table's columns where it is to append. */
export async function add(
  name: string,
  options: SourceOptions,
  context: StatementContext,
  load: (options: ReadOptions, into?: readonly TableColumn[]) => Promise<Loaded>,
): Promise<Added> {
  if (typeof name !== 'string' || name.trim() === '')
    throw new LochanError('invalid_argument', 'Give the dataset a name.');
  checkOptions(options, Object.keys(formats));
  const { replace = false, append, inPlace, ...readOptions } = options;
  const path = [name];

  async function create(): Promise<Loaded> {
    const loaded = await load(readOptions);
    await commit(context, (draft) => put(draft, path, loaded, replace));
    return loaded;
  }

  async function appendTo(target: StoredTable): Promise<Loaded> {
    const loaded = await load(readOptions, target.table.columns);
    await appendChecked(target, loaded.segments, context);
    return loaded;
  }

  const created = await inTurn({ path }, context, async () => {
    const existing = context.snapshot.find(path);
    if (existing && !replace && !append) throw alreadyExists(existing);
    return existing && append ? undefined : create();
  });
  const { segments, notes } = created ?? (await modify({ path }, context, appendTo));
  return { rowCount: countRows(segments), notes };
}
