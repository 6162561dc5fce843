import type { Dataset } from '../../catalog/dataset';
import type { Draft } from '../../catalog/draft';
import { pathKey, pathName } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import type { DatasetKind, DatasetName, StatementOf } from '../../sql/ast';
import type { StatementContext } from '../context';
import { commit, inTurn, requireDataset } from './target';

/** Refuses a statement that says TABLE of a view, or VIEW of a table. */
export function requireKind(dataset: Dataset, verb: 'DROP' | 'ALTER', said: DatasetKind, { span }: DatasetName): void {
  const kind = dataset.kind === 'view' ? 'view' : 'table';
  if (said === 'dataset' || said === kind) return;
  const message = `"${pathName(dataset.path)}" is a ${kind} and not a ${said}. Use ${verb} ${kind.toUpperCase()}.`;
  throw new LochanError('invalid_query', message, span);
}

/** A space or a folder is there for as long as a dataset is in it. */
function dropFolder(draft: Draft, { name, cascade }: StatementOf<'drop'>): void {
  const keyOf = (folder: readonly string[]): string => pathKey([...folder, '']);
  const depth = name.path.length;
  const inside = [...draft.snapshot.datasets.values()].filter(
    ({ path }) => path.length > depth && keyOf(path.slice(0, depth)) === keyOf(name.path),
  );
  if (inside.length && !cascade) {
    const message = `"${name.path.join('.')}" still holds "${pathName(inside[0].path)}". Add CASCADE to drop all that is in it.`;
    throw new LochanError('invalid_query', message, name.span);
  }
  for (const dataset of inside) draft.drop(dataset);
}

export function drop(statement: StatementOf<'drop'>, context: StatementContext): Promise<void> {
  const { what, name, ifExists } = statement;
  if (what === 'schema') return commit(context, (draft) => dropFolder(draft, statement));
  return inTurn(name, context, () =>
    commit(context, (draft) => {
      if (ifExists && !draft.snapshot.find(name.path)) return;
      const dataset = requireDataset(draft.snapshot, name);
      requireKind(dataset, 'DROP', what, name);
      draft.drop(dataset);
    }),
  );
}
