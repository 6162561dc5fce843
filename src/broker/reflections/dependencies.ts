import type { Reflection } from '../../catalog/reflection';
import type { Plan } from '../../plan/logical';
import { chooseReflections } from '../../reflections/choose';
import { reordersRows } from '../../reflections/definition';
import { countRows } from '../../segments/statistics';
import type { StatementContext } from '../context';
import { candidateFor } from './candidates';
import type { Definition } from './definition';
import { readsTrino } from './unwatched';

const inputIds = ({ materialization }: Reflection): string[] => materialization?.inputs.map(({ id }) => id) ?? [];

/**
 * An order in which each reflection comes after those that it could be built from: rows before groups, fewer tables
 * before more, and more rows and columns before fewer.
 */
export function inBuildOrder(reflections: readonly Reflection[]): Reflection[] {
  const rank = (reflection: Reflection): number[] => [
    Number(reflection.layout.type !== 'raw'),
    inputIds(reflection).length,
    -countRows(reflection.materialization?.table.segments ?? []),
    -(reflection.materialization?.table.columns.length ?? 0),
  ];
  const ranked = reflections.map((reflection) => ({ reflection, rank: rank(reflection) }));
  ranked.sort((a, b) => a.rank.map((part, i) => part - b.rank[i]).find(Boolean) ?? 0);
  return ranked.map(({ reflection }) => reflection);
}

/** Splits reflections into lists, each in build order, that read nothing in common and so can be built side by side. */
export function chainsOf(reflections: readonly Reflection[]): Reflection[][] {
  let chains: Reflection[][] = [];
  for (const reflection of reflections) {
    const ids = inputIds(reflection);
    const joined = chains.filter((chain) => chain.flatMap(inputIds).some((id) => ids.includes(id)));
    chains = [...chains.filter((chain) => !joined.includes(chain)), [...joined.flat(), reflection]];
  }
  return chains.map(inBuildOrder);
}

/**
 * The cheapest way to a reflection's normalized defining plan, given the other reflections that are current.
 * `uncommitted` are those that the same statement has just built.
 */
export function overOthers(
  { id, layout }: Reflection,
  { inputs }: Definition,
  plan: Plan,
  uncommitted: readonly Reflection[],
  statement: StatementContext,
): { plan: Plan; builtFrom: string[] } {
  const keepsOrder = layout.type === 'raw' && !reordersRows(layout);
  const others = new Map(statement.snapshot.reflections);
  for (const reflection of uncommitted) others.set(reflection.id, reflection);
  const candidates = [...others.values()].flatMap((other) => {
    if (other.id === id || !inputIds(other).some((read) => inputs.some((input) => input.id === read))) return [];
    // It would hand on its own age.
    if (other.materialization && readsTrino(other.materialization, statement.snapshot)) return [];
    const found = candidateFor(other, plan, statement, () => undefined);
    return 'outcome' in found || (keepsOrder && found.reorders) ? [] : [found];
  });
  if (candidates.length === 0 || !statement.settings.use_reflections) return { plan, builtFrom: [] };
  const chosen = chooseReflections(plan, candidates, statement.planContext, statement.options.optimizer);
  return {
    plan: chosen.plan,
    builtFrom: chosen.outcomes.flatMap(({ id, outcome }) => (outcome === 'used' ? [id] : [])),
  };
}
