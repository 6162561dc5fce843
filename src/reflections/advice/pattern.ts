import type { Dimension, Grain, Measure, MeasureKind } from '../../catalog/reflection';
import { VARCHAR } from '../../core/types';
import { call } from '../../plan/compose';
import type { PlanContext } from '../../plan/context';
import { literal, type ColumnId, type Expr } from '../../plan/expression';
import type { AggregateCall, Plan, PlanOf } from '../../plan/logical';
import { nodesOf } from '../../plan/traversal';
import { countRows } from '../../segments/statistics';
import { predicatesOf, sourcesOf } from '../block';
import { Describer, inline } from '../describe';
import { bucketsIn, overBucket } from '../grains';
import { Terms } from '../terms';

/** The dimensions and measures of an aggregation reflection. */
export interface Fields {
  readonly dimensions: readonly Dimension[];
  readonly measures: readonly Measure[];
}

/** What an aggregation reflection needs in order to serve a query, and those that differ from it only in constants. */
export interface Pattern extends Fields {
  readonly datasetId: string;
}

/** Coarsest first. Days also serve the weeks and months that a user goes on to, and are still few. */
const GRAINS: readonly (Grain | undefined)[] = ['day', 'hour', 'minute', undefined];

const MEASURES = new Map<string, readonly MeasureKind[]>([
  ...(['count', 'min', 'max'] as const).map((kind) => [kind, [kind]] as const),
  ...['sum', 'avg'].map((name) => [name, ['sum', 'count']] as const),
  ['approx_count_distinct', ['approximate count distinct']],
]);

/** The least fields that serve all that these do. */
export function merged(parts: readonly Fields[]): Fields {
  const grains = new Map<string, number>();
  const kinds = new Map<string, Set<MeasureKind>>();
  for (const { column, grain } of parts.flatMap(({ dimensions }) => dimensions))
    grains.set(column, Math.max(GRAINS.indexOf(grain), grains.get(column) ?? 0));
  for (const measure of parts.flatMap(({ measures }) => measures))
    kinds.set(measure.column, new Set([...(kinds.get(measure.column) ?? []), ...measure.kinds]));
  return {
    dimensions: [...grains.keys()].sort().map((column) => ({ column, grain: GRAINS[grains.get(column) ?? 0] })),
    measures: [...kinds.keys()].sort().map((column) => ({ column, kinds: [...(kinds.get(column) ?? [])].sort() })),
  };
}

export const serves = (stored: Fields, wanted: Fields): boolean =>
  wanted.dimensions.every(({ column, grain }) =>
    stored.dimensions.some((kept) => kept.column === column && GRAINS.indexOf(kept.grain) >= GRAINS.indexOf(grain)),
  ) &&
  wanted.measures.every(({ column, kinds }) =>
    stored.measures.some((kept) => kept.column === column && kinds.every((kind) => kept.kinds.includes(kind))),
  );

/** The coarsest grain of a column from which the expression around it can still be computed. */
function grainFor(column: Expr, parent: Expr | undefined, context: PlanContext): Grain | undefined {
  if (!parent || (column.type.kind !== 'timestamp' && column.type.kind !== 'timestamptz')) return undefined;
  return GRAINS.find((grain) => {
    const floor = grain && call('date_trunc', [literal(grain, VARCHAR), column]);
    return floor && bucketsIn(floor, floor).some((bucket) => overBucket(parent, bucket, new Terms([]), context));
  });
}

const withoutCasts = (expr: Expr): Expr => (expr.kind === 'cast' && !expr.orNull ? withoutCasts(expr.args[0]) : expr);

/** The pattern of an aggregate's largest table. Its other columns, the keys of joins too, become dimensions. */
function patternOf(plan: PlanOf<'aggregate'>, describer: Describer, context: PlanContext): Pattern | undefined {
  const block = describer.block(plan.input);
  const sources = sourcesOf(block);
  const [scan] = sources
    .flatMap((source) => (source.plan.kind === 'scan' && !source.attachment ? [source.plan] : []))
    .sort((a, b) => countRows(b.table.segments) - countRows(a.table.segments));
  if (!scan) return undefined;
  const names = new Map<ColumnId, string | undefined>(
    scan.columns.map(({ id, field }) => [id, scan.table.columns.find((column) => column.field === field)?.name]),
  );
  const nameOf = (expr: Expr): string | undefined => (expr.kind === 'column' ? names.get(expr.id) : undefined);
  const [dimensions, measures] = [new Array<Dimension>(), new Array<Measure>()];

  function keep(expr: Expr, parent?: Expr): void {
    const column = nameOf(expr);
    if (column !== undefined) dimensions.push({ column, grain: grainFor(expr, parent, context) });
    for (const arg of expr.args) keep(arg, expr);
  }

  function measure(value: Expr, kinds: readonly MeasureKind[]): void {
    const column = nameOf(withoutCasts(value));
    if (column !== undefined) return void measures.push({ column, kinds });
    if (value.kind !== 'case') return keep(value);
    value.args.forEach((arg, i) => (i % 2 === 0 && i < value.args.length - 1 ? keep(arg) : measure(arg, kinds)));
  }

  function aggregate({ name, args, distinct, filter }: AggregateCall): void {
    const kinds = distinct ? undefined : MEASURES.get(name);
    if (filter) keep(inline(filter, block));
    for (const arg of args.map((expr) => inline(expr, block))) {
      if (kinds) measure(arg, kinds);
      else keep(arg);
    }
  }

  if (plan.aggregates.some(({ name, distinct }) => !distinct && !MEASURES.has(name))) return undefined;
  plan.aggregates.forEach(aggregate);
  for (const { expr } of plan.groups) keep(inline(expr, block));
  for (const expr of [...predicatesOf(block.steps), ...sources.flatMap(({ conditions }) => conditions)]) keep(expr);
  // A count of all rows is known without reading any.
  if (dimensions.length + measures.length === 0) return undefined;
  return { datasetId: scan.table.id, ...merged([{ dimensions, measures }]) };
}

/** One for each aggregate of a normalized plan that a reflection could serve. */
export function patternsIn(plan: Plan, context: PlanContext): Pattern[] {
  const describer = new Describer(plan, context);
  return nodesOf(plan).flatMap((node) => (node.kind === 'aggregate' && patternOf(node, describer, context)) || []);
}
