/** Costing a plan takes as long as planning a small query, so among many reflections only the likely winners are costed. */
import { columnsIn, type Expr } from '../plan/expression';
import type { Plan } from '../plan/logical';
import { nodesOf } from '../plan/traversal';
import { countRows } from '../segments/statistics';
import type { Candidate } from './candidate';

/** Up to this many reflections are all matched and costed. */
const FEW = 8;

export interface Ranked {
  readonly candidate: Candidate;
  /** Of the reflections of one family that cover a part of a query, the first is the cheapest. */
  readonly family?: string;
}

/** The columns of tables that some expressions in a plan read, under names that are the same in every plan. */
function tableColumnsIn(exprs: readonly Expr[], plan: Plan): string[] {
  const ids = columnsIn(exprs);
  return nodesOf(plan).flatMap((node) =>
    node.kind === 'scan'
      ? node.columns.filter(({ id }) => ids.has(id)).map(({ field }) => `${node.table.id} ${field}`)
      : [],
  );
}

const known = new WeakMap<Candidate, { readonly rowCount: number; readonly prunesBy: readonly string[] }>();

function traitsOf(candidate: Candidate): NonNullable<ReturnType<typeof known.get>> {
  let traits = known.get(candidate);
  if (traits) return traits;
  const { forms, table, prunesBy } = candidate;
  const keys = (forms.groups ?? forms.rows).values.filter(({ position }) => prunesBy.includes(position));
  traits = {
    rowCount: countRows(table.segments),
    prunesBy: tableColumnsIn(
      keys.map(({ value }) => value),
      forms.plan,
    ),
  };
  known.set(candidate, traits);
  return traits;
}

/** The smallest first. Those whose layout lets the query skip rows make families of their own. */
export function rank(candidates: readonly Candidate[], chosen: readonly Candidate[], query: Plan): Ranked[] {
  // Of plans that cost the same, the first wins, and that should be the reflection that was cut to fit.
  const narrowestFirst = candidates.toSorted((a, b) => a.table.columns.length - b.table.columns.length);
  if (candidates.length <= FEW) return narrowestFirst.map((candidate) => ({ candidate }));
  const conditions = nodesOf(query).flatMap((node) => (node.kind === 'filter' ? node.conditions : []));
  const filtered = tableColumnsIn(conditions, query);
  const ranked = narrowestFirst.map((candidate) => {
    const { rowCount, prunesBy } = traitsOf(candidate);
    const pruning = prunesBy.find((column) => filtered.includes(column));
    const { family } = candidate.forms;
    const isApart = chosen.includes(candidate) || !candidate.table.stored;
    return { candidate, rowCount, family: isApart ? undefined : pruning ? family + pruning : family };
  });
  return ranked.sort((a, b) => a.rowCount - b.rowCount);
}
