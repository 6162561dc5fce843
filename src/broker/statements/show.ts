import { HOME_SPACE } from '../../catalog/folder';
import { pathKey, pathName } from '../../catalog/path';
import type { Snapshot } from '../../catalog/snapshot';
import { VARCHAR } from '../../core/types';
import { compareValues } from '../../core/values';
import type { StatementOf } from '../../sql/ast';
import type { Rows } from '../context';
import { fieldsOf, rowsOf } from '../rows';

function namesShown({ what, within }: StatementOf<'show'>, snapshot: Snapshot): string[] {
  const paths = [...snapshot.datasets.values()]
    .filter(({ kind }) => what !== 'views' || kind === 'view')
    .map(({ path }) => path);
  if (what === 'schemas') return [HOME_SPACE, ...snapshot.folders.values()].map(({ path }) => path.join('.'));
  if (!within) return paths.map(pathName);
  return paths.flatMap((path) => path.slice(-1).filter((name) => pathKey(path) === pathKey([...within.path, name])));
}

export function show(statement: StatementOf<'show'>, snapshot: Snapshot): Rows {
  const names = [...new Set(namesShown(statement, snapshot))].sort(compareValues);
  return rowsOf(
    fieldsOf({ name: VARCHAR }),
    names.map((name) => [name]),
  );
}
