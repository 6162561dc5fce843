import type { Dimension, ReflectionLayout } from '../catalog/reflection';
import { LochanError } from '../core/errors';
import type { MeasureKind } from '../core/reflection-fields';
import { VARCHAR } from '../core/types';
import { aggregateCall, call } from '../plan/compose';
import type { PlanContext } from '../plan/context';
import { columnRef, literal, type Expr } from '../plan/expression';
import type { AggregateCall, Plan } from '../plan/logical';
import { project } from '../plan/rewriting/builders';
import { outputOf } from '../plan/traversal';

/** A dataset's rows, with the names of its columns. */
export interface BoundDataset {
  readonly plan: Plan;
  readonly names: readonly string[];
}

/** The measures that are stored as a state, from which their value is computed. */
const STATES: Partial<Record<MeasureKind, string>> = {
  variance: 'moments',
  'approximate count distinct': 'hll_sketch',
  'theta sketch': 'theta_sketch',
};

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export function grouped(value: Expr, { grain }: Dimension): Expr {
  const isDayAlready = value.type.kind === 'date' && (grain === 'minute' || grain === 'hour' || grain === 'day');
  return !grain || isDayAlready ? value : call('date_trunc', [literal(grain, VARCHAR), value]);
}

/**
 * The rows that a reflection stores: its displayed columns, or else its dimensions, its measures and a row count.
 * Materializations that users have stored rely on that order.
 */
export function definingPlan(layout: ReflectionLayout, { plan, names }: BoundDataset, context: PlanContext): Plan {
  const valueOf = (name: string): Expr => {
    const index = names.findIndex((candidate) => sameName(candidate, name));
    if (index < 0) throw new LochanError('not_found', `Its dataset no longer has a column named "${name}".`);
    return columnRef(outputOf(plan)[index]);
  };
  const assign = (name: string, expr: Expr) => ({ column: context.newColumn(name, expr.type), expr });
  if (layout.type === 'raw')
    return project(
      plan,
      layout.display.map((name) => assign(name, valueOf(name))),
    );

  const measure = (kind: MeasureKind, name?: string): AggregateCall => {
    const args = name === undefined ? [] : [valueOf(name)];
    const state = STATES[kind] ?? kind;
    const stored = args[0]?.type.sketch ? state.replace('_sketch', '_merge') : state;
    const measured = aggregateCall(context, stored, args);
    return { ...measured, column: { ...measured.column, name: `${stored}(${name ?? '*'})` } };
  };
  return {
    kind: 'aggregate',
    input: plan,
    groups: layout.dimensions.map((dimension) =>
      assign(dimension.column, grouped(valueOf(dimension.column), dimension)),
    ),
    aggregates: [
      ...layout.measures.flatMap(({ column, kinds }) => kinds.map((kind) => measure(kind, column))),
      measure('count'),
    ],
  };
}

export const reordersRows = ({ partitionBy, sortBy, distributeBy }: ReflectionLayout): boolean =>
  partitionBy.length + sortBy.length + distributeBy.length > 0;
