/** A WHERE on repeated fields prunes branches: it keeps the elements that meet it, and the groups and records above. */
import { childrenOf } from '../../core/nested';
import { rejectedNulls } from '../analysis/nulls';
import { and, columnRef, compare, conjuncts, literal, or, substitute, type Expr } from '../expression';
import { fingerprint } from '../fingerprint';
import type { Plan } from '../logical';
import { field, filtered, mapStruct, operation, transformed } from '../nesting';
import { renaming } from '../rewriting/builders';
import { renameOutput } from '../rewriting/sharing';
import { outputOf } from '../traversal';
import type { Binder } from './binder';
import { attach } from './deferred';
import { bigint, filter } from './operators';
import type { Level, Repetitions } from './repetitions';
import { checkedExpression } from './size';

const startsWith = (path: Expr, start: Expr): boolean =>
  fingerprint(path) === fingerprint(start) ||
  (path.kind === 'nested' && path.op === 'field' && startsWith(path.args[0], start));

/** With `prunes` off, the records that have a branch left are kept whole, as an UPDATE needs them. */
export function filterBranches(
  binder: Binder,
  repetitions: Repetitions,
  input: Plan,
  where: Expr,
  prunes: boolean,
): Plan {
  const terms = conjuncts(where).map((term) => ({ term, chain: repetitions.chainOf([repetitions.closed(term)]) }));
  const levels = [...new Set(terms.flatMap(({ chain }) => chain))];
  const levelsIn = (parent?: Level): Level[] => levels.filter(({ chain }) => chain.at(-2) === parent);

  /** For each level that was visited, its elements that remain. */
  const remaining = new Map<Level, Expr>();
  const conditionAt = (level?: Level): Expr =>
    and([
      ...terms.filter(({ chain }) => chain.at(-1) === level).map(({ term }) => term),
      ...levelsIn(level).map(survives),
    ]);
  // A list without elements is judged as one NULL, so that `Name.Url IS NULL` finds a record without a Name.
  const survives = (level: Level): Expr => {
    const { list, element } = level;
    const condition = checkedExpression(conditionAt(level));
    const kept = filtered(list, [element], condition);
    remaining.set(level, kept);
    const isKept = compare('>', operation('length', kept), bigint(0));
    if (rejectedNulls(condition).includes(element.id)) return isKept;
    const isEmpty = compare('=', operation('length', operation('orEmpty', list)), bigint(0));
    const ofNull = substitute(condition, new Map([[element.id, literal(null, element.type)]]));
    return or([isKept, and([isEmpty, ofNull])]);
  };
  const condition = conditionAt();
  const records = filter(attach(binder, input, [condition]), condition);
  if (levels.length === 0 || !prunes) return records;

  /** `path` says where `value` lies, in the terms of the levels' lists. */
  const pruned = (value: Expr, path: Expr, candidates: readonly Level[]): Expr => {
    const below = candidates.filter(({ list }) => startsWith(list, path));
    if (below.length === 0) return value;
    if (path.type.kind === 'struct')
      return mapStruct(value, path.type, (struct) =>
        childrenOf(path.type).map((_, i) => pruned(field(struct, i), field(path, i), below)),
      );
    const [level] = below;
    const { element } = level;
    return transformed(remaining.get(level) ?? value, [element], pruned(element, element, levelsIn(level)), path.type);
  };
  // The pruned columns take over the ids of the whole ones, which every later clause uses.
  const columns = outputOf(records);
  const renamed = renameOutput(records, binder.context);
  const replacements = renaming(columns, outputOf(renamed));
  const assignments = columns.map((column) => ({
    column,
    expr: substitute(pruned(columnRef(column), columnRef(column), levelsIn()), replacements),
  }));
  return { kind: 'project', input: renamed, assignments };
}
