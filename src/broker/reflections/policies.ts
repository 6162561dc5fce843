import type { Snapshot } from '../../catalog/catalog';
import type { Dataset } from '../../catalog/dataset';
import { pathName } from '../../catalog/path';
import { sourceKey, type RefreshPolicy } from '../../catalog/policy';
import { LochanError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { isNumeric, typeName } from '../../core/types';
import { sameName } from '../../reflections/definition';
import type { Name, PolicyChange } from '../../sql/ast';
import type { StatementContext } from '../context';

const ORDERED_KINDS = ['date', 'timestamp', 'timestamptz', 'varchar'];

function setPolicy(key: string, { part, value }: PolicyChange, { catalog }: StatementContext): Promise<void> {
  return catalog.commit((draft) => {
    const others = Object.entries(draft.snapshot.policies.get(key) ?? {}).filter(([name]) => name !== part);
    const own = value === 'default' ? [] : [[part, typeof value === 'object' ? { column: value.text } : value]];
    const parts = [...others, ...own];
    draft.policies.set(key, parts.length ? (Object.fromEntries(parts) as Partial<RefreshPolicy>) : undefined);
  });
}

export function setDatasetPolicy(dataset: Dataset, change: PolicyChange, statement: StatementContext): Promise<void> {
  const name = pathName(dataset.path);
  if (dataset.kind === 'view')
    throw new LochanError(
      'invalid_query',
      `"${name}" is a view. Its reflections follow the policies of the tables that it reads: set those.`,
    );
  if (typeof change.value === 'object') {
    const { text, span } = change.value;
    const { columns } = dataset.table;
    const column = columns.find((candidate) => sameName(candidate.name, text));
    const hint = didYouMean(
      text,
      columns.map((candidate) => candidate.name),
    );
    if (!column) throw new LochanError('not_found', `"${name}" has no column named "${text}".${hint}`, span);
    if (!isNumeric(column.type) && !ORDERED_KINDS.includes(column.type.kind))
      throw new LochanError(
        'type_mismatch',
        `An increasing column is a number, a date, a timestamp or text, and "${column.name}" is ${typeName(column.type)}.`,
        span,
      );
  }
  return setPolicy(dataset.id, change, statement);
}

/** The datasets of a source or a space, which must exist. */
export function datasetsUnder({ text, span }: Name, snapshot: Snapshot): Dataset[] {
  const all = [...snapshot.datasets.values()];
  const datasets = all.filter(({ path }) => sameName(path[0], text));
  if (datasets.length || snapshot.findFolder([text])) return datasets;
  const hint = didYouMean(
    text,
    all.map(({ path }) => path[0]),
  );
  throw new LochanError('not_found', `There is no source or space named "${text}".${hint}`, span);
}

export function setSourcePolicy(name: Name, change: PolicyChange, statement: StatementContext): Promise<void> {
  datasetsUnder(name, statement.snapshot);
  if (typeof change.value === 'object')
    throw new LochanError(
      'invalid_query',
      'An increasing column belongs to one dataset. Set it with ALTER TABLE.',
      change.value.span,
    );
  return setPolicy(sourceKey(name.text), change, statement);
}
