import { countRows } from '../../segments/statistics';
import {
  mapInputs,
  operatorsIn,
  type Operator,
  type OperatorOf,
  type PhysicalPlan,
  type ScanSegment,
} from './operators';

/** Each task reads the other tables again, so they may have only this share of the main one's rows, or a few. */
const OTHERS_SHARE = 1 / 200;
const FEW_ROWS = 50_000;

/** A plan for one leaf, cut at an aggregation so that its parts can run anywhere and in any order. */
export interface Split {
  readonly aggregate: OperatorOf<'aggregate'>;
  readonly segments: readonly ScanSegment[];
  /** The logical nodes on the other sides of its joins, whose work every task does again. */
  readonly repeated: ReadonlySet<number | undefined>;
  /** Gives the partial groups of some segments. */
  scan(segments: readonly ScanSegment[]): PhysicalPlan;
  /** These two take partial groups. One gives them merged, and the other the query's result. */
  readonly merge: PhysicalPlan;
  readonly root: PhysicalPlan;
}

/** The scan whose rows reach an operator one by one, each whatever the others are. */
function sourceOf(operator: Operator): OperatorOf<'scan'> | undefined {
  if (operator.kind === 'scan') return operator;
  if (operator.kind === 'join') return operator.buildGives === 'nothing' ? sourceOf(operator.probe) : undefined;
  const isRowWise = operator.kind === 'filter' || operator.kind === 'compute' || operator.kind === 'unnest';
  return isRowWise ? sourceOf(operator.input) : undefined;
}

const replacing = (operator: Operator, old: Operator, made: Operator): Operator =>
  operator === old ? made : mapInputs(operator, (input) => replacing(input, old, made));

function rowsRead(operator: Operator): number {
  if (operator.kind === 'scan') return countRows(operator.segments);
  if (operator.kind === 'reference' || operator.kind === 'recursion') return Infinity;
  return operator.kind === 'range' ? operator.count : 0;
}

/** Cuts a plan that mostly aggregates one table, with groups that can be merged. */
export function splitPlan(plan: PhysicalPlan): Split | undefined {
  const operators = operatorsIn(plan.root);
  for (const aggregate of operators) {
    const scan = aggregate.kind === 'aggregate' && aggregate.canMerge && sourceOf(aggregate.input);
    if (!scan || scan.segments.length < 2) continue;
    const others = operators.reduce((sum, operator) => sum + (operator === scan ? 0 : rowsRead(operator)), 0);
    if (others > Math.max(FEW_ROWS, OTHERS_SHARE * rowsRead(scan))) continue;
    const giving = (input: Operator, estimatedInput: number): PhysicalPlan => ({
      ...plan,
      root: {
        ...aggregate,
        input,
        estimatedInput,
        top: undefined,
        givesPartials: true,
        takesPartials: input === nothing,
        counts: undefined,
      },
      columns: [],
    });
    const builds = operatorsIn(aggregate).flatMap((operator) => (operator.kind === 'join' ? [operator.build] : []));
    const nothing: Operator = { kind: 'union', inputs: [] };
    return {
      aggregate,
      segments: scan.segments,
      repeated: new Set(builds.flatMap(operatorsIn).flatMap(({ node, counts }) => [node, counts])),
      scan: (segments) => giving(replacing(aggregate.input, scan, { ...scan, segments }), countRows(segments)),
      merge: giving(nothing, 0),
      root: {
        ...plan,
        root: replacing(plan.root, aggregate, {
          ...aggregate,
          input: nothing,
          estimatedInput: 0,
          takesPartials: true,
          top: undefined,
        }),
      },
    };
  }
  return undefined;
}
