import type { Dimension, Measure, ReflectionLayout } from '../../catalog/reflection';
import type { Grain, MeasureKind } from '../../core/reflection-fields';
import { VARCHAR } from '../../core/types';
import { call } from '../../plan/compose';
import type { PlanContext } from '../../plan/context';
import { literal, type Expr } from '../../plan/expression';
import type { AggregateCall, Plan, PlanOf } from '../../plan/logical';
import { isVolatile } from '../../plan/properties';
import { expressionsOf, nodesOf } from '../../plan/traversal';
import { countRows } from '../../segments/statistics';
import { predicatesOf, sourcesOf, type Block } from '../block';
import { Describer, inline } from '../describe';
import { inlineCall } from '../forms';
import { bucketsIn, overBucket } from '../grains';
import { aggregateNamed } from '../measures';
import { Terms } from '../terms';
import { spellingOf, type PathOf, type Spelling } from './spelling';

/** The dimensions and measures of an aggregation reflection. */
export type Fields = Pick<ReflectionLayout, 'dimensions' | 'measures' | 'computed' | 'joins'>;

/** What an aggregation reflection needs in order to serve a query, and those that differ from it only in constants. */
export interface Pattern extends Fields {
  readonly datasetId: string;
  /** With the query's joins and expressions, which serves fewer others but may have far fewer groups. */
  readonly alternative?: Fields;
}

/** Coarsest first. Days also serve the weeks and months that a user goes on to, and are still few. */
const GRAINS: readonly (Grain | undefined)[] = ['day', 'hour', 'minute', undefined];

const MEASURES = new Map<string, readonly MeasureKind[]>([
  ...(['count', 'min', 'max'] as const).map((kind) => [kind, [kind]] as const),
  ...['sum', 'avg'].map((name) => [name, ['sum', 'count']] as const),
  ['approx_count_distinct', ['approximate count distinct']],
]);

/** The least fields that serve all that these do. They have the same joins. */
export function merged(parts: readonly Fields[]): Fields {
  const grains = new Map<string, number>();
  const kinds = new Map<string, Set<MeasureKind>>();
  for (const { column, grain } of parts.flatMap(({ dimensions }) => dimensions))
    grains.set(column, Math.max(GRAINS.indexOf(grain), grains.get(column) ?? 0));
  for (const measure of parts.flatMap(({ measures }) => measures))
    kinds.set(measure.column, new Set([...(kinds.get(measure.column) ?? []), ...measure.kinds]));
  const computed = [...new Set(parts.flatMap((part) => part.computed ?? []))].sort();
  return {
    joins: parts.at(0)?.joins,
    computed: computed.length ? computed : undefined,
    dimensions: [...grains.keys()].sort().map((column) => ({ column, grain: GRAINS[grains.get(column) ?? 0] })),
    measures: [...kinds.keys()].sort().map((column) => ({ column, kinds: [...(kinds.get(column) ?? [])].sort() })),
  };
}

export const serves = (stored: Fields, wanted: Fields): boolean =>
  stored.joins === wanted.joins &&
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

function kindsOf({ name, distinct }: AggregateCall): readonly MeasureKind[] | undefined {
  if (distinct) return undefined;
  return aggregateNamed(name)?.state?.name === 'moments' ? ['variance'] : MEASURES.get(name);
}

/** Whether it can be computed from dimensions, where each value comes only once. */
const takesDimensions = ({ name, distinct }: AggregateCall): boolean =>
  distinct || (!!aggregateNamed(name)?.ignoresDuplicates && !aggregateNamed(name)?.ordered);

/** `keep` takes what decides a row's group, and `measure` what is added up. */
function visitCalls(
  plan: PlanOf<'aggregate'>,
  block: Block,
  keep: (expr: Expr) => void,
  measure: (value: Expr, kinds: readonly MeasureKind[]) => void,
): void {
  for (const call of plan.aggregates.map((aggregate) => inlineCall(aggregate, block))) {
    const kinds = kindsOf(call);
    if (call.filter) keep(call.filter);
    for (const arg of call.args) {
      if (kinds) measure(arg, kinds);
      else keep(arg);
    }
  }
  for (const { expr } of plan.groups) keep(inline(expr, block));
}

const nameIn = (scan: PlanOf<'scan'>, expr: Expr): string | undefined => {
  const scanned = scan.columns.find(({ id }) => expr.kind === 'column' && id === expr.id);
  return scanned && scan.table.columns.find(({ field }) => field === scanned.field)?.name;
};

/** The columns of one table. All that are not simply added up, the keys of joins too, become dimensions. */
function ownFields(plan: PlanOf<'aggregate'>, block: Block, scan: PlanOf<'scan'>, context: PlanContext): Fields {
  const [dimensions, measures] = [new Array<Dimension>(), new Array<Measure>()];

  function keep(expr: Expr, parent?: Expr): void {
    const column = nameIn(scan, expr);
    if (column !== undefined) dimensions.push({ column, grain: grainFor(expr, parent, context) });
    for (const arg of expr.args) keep(arg, expr);
  }

  function measure(value: Expr, kinds: readonly MeasureKind[]): void {
    const column = nameIn(scan, withoutCasts(value));
    if (column !== undefined) return void measures.push({ column, kinds });
    if (value.kind !== 'case') return keep(value);
    value.args.forEach((arg, i) => (i % 2 === 0 && i < value.args.length - 1 ? keep(arg) : measure(arg, kinds)));
  }

  visitCalls(plan, block, keep, measure);
  for (const expr of [...predicatesOf(block.steps), ...sourcesOf(block).flatMap(({ conditions }) => conditions)])
    keep(expr);
  return merged([{ dimensions, measures }]);
}

/** The block's joins and whole expressions. Only the constants of its filters stay open. */
function computedFields(
  plan: PlanOf<'aggregate'>,
  block: Block,
  scan: PlanOf<'scan'>,
  spelling: Spelling,
  context: PlanContext,
): Fields {
  const { joins } = spelling;
  const [dimensions, measures, computed] = [new Array<Dimension>(), new Array<Measure>(), new Array<string>()];

  function nameOf(expr: Expr): string {
    const own = joins ? undefined : nameIn(scan, expr);
    if (own === undefined) computed.push(spelling.spell(expr));
    return own ?? spelling.spell(expr);
  }

  function keep(expr: Expr): void {
    const [time, ...others] = expr.args.filter(({ kind }) => kind !== 'literal');
    const grain = time?.kind === 'column' && others.length === 0 ? grainFor(time, expr, context) : undefined;
    if (expr.kind !== 'literal') dimensions.push({ column: nameOf(grain ? time : expr), grain });
  }

  function keepTested(filter: Expr): void {
    const variables = filter.args.filter(({ kind }) => kind !== 'literal');
    if (['and', 'or', 'not'].includes(filter.kind)) variables.forEach(keepTested);
    else if (variables.length !== 1 || grainFor(variables[0], filter, context)) keep(filter);
    else keep(withoutCasts(variables[0]));
  }

  visitCalls(plan, block, keep, (value, kinds) => {
    const plain = withoutCasts(value);
    if (plain.kind !== 'literal') measures.push({ column: nameOf(plain.kind === 'column' ? plain : value), kinds });
  });
  spelling.filters.forEach(keepTested);
  return merged([{ dimensions, measures, computed, joins }]);
}

/** The pattern of an aggregate, on its largest table. */
function patternOf(plan: PlanOf<'aggregate'>, block: Block, pathOf: PathOf, context: PlanContext): Pattern | undefined {
  const [scan] = sourcesOf(block)
    .flatMap((source) => (source.plan.kind === 'scan' && !source.attachment ? [source.plan] : []))
    .sort((a, b) => countRows(b.table.segments) - countRows(a.table.segments));
  if (!scan || !pathOf(scan.table.id) || expressionsOf(plan).some(isVolatile)) return undefined;
  if (!plan.aggregates.every((call) => kindsOf(call) ?? takesDimensions(call))) return undefined;
  const own = ownFields(plan, block, scan, context);
  // A count of all rows is known without reading any.
  if (own.dimensions.length + own.measures.length === 0) return undefined;
  const spelling = spellingOf(block, scan, pathOf);
  const whole = spelling && computedFields(plan, block, scan, spelling, context);
  return { datasetId: scan.table.id, ...own, alternative: whole?.computed ? whole : undefined };
}

/** One for each aggregate of a normalized plan that a reflection could serve. */
export function patternsIn(plan: Plan, pathOf: PathOf, context: PlanContext): Pattern[] {
  const describer = new Describer(plan, context);
  return nodesOf(plan).flatMap(
    (node) => (node.kind === 'aggregate' && patternOf(node, describer.block(node.input), pathOf, context)) || [],
  );
}
