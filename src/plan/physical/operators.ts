import type { Facts } from '../../core/facts';
import type { Value } from '../../core/values';
import type { AggregateSite, SqlFunction } from '../../functions/definition';
import type { Segment, SegmentAddress } from '../../segments/segment';
import type { ColumnId, Expr, ExprOf } from '../expression';
import type { Frame, PlanOf, ScanColumn } from '../logical';

/** A column that an operator keeps in rows. Every leaf lays those rows out alike, from these facts. */
export interface Kept extends Facts {
  readonly id: ColumnId;
}

export interface Ordering {
  readonly id: ColumnId;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface ScanSegment extends SegmentAddress, Pick<Segment, 'unopened'> {
  /** Always the same one for a segment, so that it finds the segment in its cache. */
  readonly leaf: number;
  /** In its table, from 0. */
  readonly place: number;
  readonly firstRow: number;
}

interface JoinKey {
  readonly probe: Expr;
  readonly build: ColumnId;
  readonly nullsMatch: boolean;
}

/** A call of an aggregate or a window function. Its arguments are columns of the operator's input. */
export interface Call {
  readonly column: Kept;
  readonly name: string;
  readonly overload: number;
  readonly args: readonly ColumnId[];
  readonly site: AggregateSite;
  readonly distinct: boolean;
  readonly filter?: ColumnId;
  readonly orderBy: readonly (Ordering & Kept)[];
}

export interface Bound {
  readonly kind: 'unbounded' | 'current' | 'preceding' | 'following';
  readonly offset?: ColumnId;
}

export interface FramedCall extends Call {
  readonly frame: Pick<Frame, 'unit' | 'exclude'> & { readonly start: Bound; readonly end: Bound };
  readonly ignoreNulls: boolean;
}

/** Where rows go: all to the first leaf, all to every leaf, or each to the leaf that its keys hash to. */
export type Route =
  { readonly kind: 'gather' | 'broadcast' } | { readonly kind: 'hash'; readonly keys: readonly ColumnId[] };

/** Every leaf runs the same tree of these on its share of the rows. They meet only in exchanges. */
export type Operator = Work & {
  /** For the profile: the place in `nodesOf` of the logical node whose last operator this is. */
  readonly node?: number;
  /** The node whose rows it gives, unless their number is known without counting. */
  readonly counts?: number;
};

type Work =
  | {
      readonly kind: 'scan';
      readonly segments: readonly ScanSegment[];
      readonly columns: readonly (Kept & Pick<ScanColumn, 'field' | 'reads'>)[];
      readonly conditions: readonly Expr[];
      /** It gives only the rows of its table from `start` up to `end`, which may be Infinity. */
      readonly page?: { readonly start: number; readonly end: number };
    }
  | { readonly kind: 'values'; readonly columns: readonly Kept[]; readonly rows: readonly (readonly Value[])[] }
  | {
      readonly kind: 'range';
      readonly column: Kept;
      readonly start: bigint;
      readonly step: bigint;
      readonly count: number;
      readonly spread: boolean;
    }
  | { readonly kind: 'filter'; readonly input: Operator; readonly conditions: readonly Expr[] }
  /** Adds columns to those of its input. */
  | {
      readonly kind: 'compute';
      readonly input: Operator;
      readonly columns: readonly { readonly id: ColumnId; readonly expr: Expr }[];
    }
  | ({ readonly kind: 'unnest'; readonly input: Operator } & Pick<PlanOf<'unnest'>, 'lists' | 'ordinality' | 'outer'>)
  | { readonly kind: 'exchange'; readonly input: Operator; readonly columns: readonly Kept[]; readonly route: Route }
  | {
      readonly kind: 'join';
      readonly probe: Operator;
      readonly build: Operator;
      readonly buildColumns: readonly Kept[];
      /** The probe side's columns that are needed later: NULL beside a build row without a match. */
      readonly probeColumns: readonly Kept[];
      /** How the build rows reach the leaves. Without a route, each leaf runs all of `build` itself. */
      readonly route?: Route;
      readonly keys: readonly JoinKey[];
      readonly residual: readonly Expr[];
      /** What a probe row gives: its `pairs`, padded if there are none (`outer`, `single`), or itself at most once. */
      readonly probeGives: 'pairs' | 'outer' | 'single' | Verdict | 'nothing';
      /** Which build rows follow, once every probe row has been seen. */
      readonly buildGives: Verdict | 'nothing';
      readonly mark?: ColumnId;
    }
  | {
      readonly kind: 'aggregate';
      readonly input: Operator;
      readonly groups: readonly Kept[];
      readonly calls: readonly Call[];
      /** The columns that the groups and the calls read. */
      readonly inputs: readonly Kept[];
      readonly estimatedInput: number;
      /** How partial groups meet; absent where all rows of a group are on one leaf. */
      readonly merge?: 'gather' | 'hash';
      /** Whether a group may be put together from parts. */
      readonly canMerge: boolean;
      readonly estimatedGroups: number;
      /** Only the `count` groups for which one call is greatest are wanted, so it may leave out any others. */
      readonly top?: { readonly call: number; readonly count: number };
      /** In a serving tree: it adds its task's partial groups to its own, or gives those as its task's in place of rows. */
      readonly takesPartials?: boolean;
      readonly givesPartials?: boolean;
    }
  | {
      readonly kind: 'window';
      readonly input: Operator;
      readonly columns: readonly Kept[];
      /** What brings each partition's rows to one leaf, unless they lie right already. */
      readonly route?: Route;
      readonly partitionBy: readonly ColumnId[];
      readonly orderBy: readonly Ordering[];
      readonly calls: readonly FramedCall[];
    }
  /** Keeps only the first `limit` rows, which may be Infinity. */
  | {
      readonly kind: 'sort';
      readonly input: Operator;
      readonly columns: readonly Kept[];
      readonly keys: readonly Ordering[];
      readonly limit: number;
      /** The leaves' sorted rows are merged on the first. */
      readonly gathers?: boolean;
    }
  | {
      readonly kind: 'limit';
      readonly input: Operator;
      readonly columns: readonly Kept[];
      readonly count: number;
      readonly offset: number;
    }
  /** Each input computes the union's columns under their ids. */
  | { readonly kind: 'union'; readonly inputs: readonly Operator[] }
  | {
      readonly kind: 'with';
      readonly relation: number;
      readonly definition: Operator;
      readonly columns: readonly Kept[];
      readonly body: Operator;
    }
  | { readonly kind: 'reference'; readonly relation: number; readonly ids: readonly ColumnId[] }
  | {
      readonly kind: 'recursion';
      readonly relation: number;
      readonly base: Operator;
      readonly step: Operator;
      readonly columns: readonly Kept[];
      readonly distinct: boolean;
    };

/** The rows with a match, those without, or all of them with a mark that tells which. */
export type Verdict = 'matched' | 'unmatched' | 'marked';

export type OperatorOf<Kind extends Operator['kind']> = Extract<Operator, { kind: Kind }>;

const INPUTS = ['input', 'probe', 'build', 'definition', 'body', 'base', 'step'] as const;
type Inputs = Partial<Record<(typeof INPUTS)[number], Operator>>;

export const inputsOf = (operator: Operator): readonly Operator[] =>
  operator.kind === 'union' ? operator.inputs : INPUTS.flatMap((name) => inputNamed(operator, name) ?? []);

export const operatorsIn = (operator: Operator): Operator[] => [operator, ...inputsOf(operator).flatMap(operatorsIn)];

/** A range has a `step` too. */
const inputNamed = (operator: Operator, name: keyof Inputs): Operator | undefined =>
  operator.kind === 'range' ? undefined : (operator as Inputs)[name];

export function mapInputs(operator: Operator, change: (input: Operator) => Operator): Operator {
  if (operator.kind === 'union') return { ...operator, inputs: operator.inputs.map((input) => change(input)) };
  const changed: Inputs = {};
  for (const name of INPUTS) {
    const input = inputNamed(operator, name);
    if (input) changed[name] = change(input);
  }
  return { ...operator, ...changed } as Operator;
}

/** Few groups meet through a tree, in which a leaf merges those of at most this many. */
export const FAN_IN = 4;

export interface PhysicalPlan {
  readonly root: Operator;
  readonly columns: readonly Kept[];
  /** Calls and casts whose libraries must be loaded before any code is generated. */
  readonly needLibraries: readonly ExprOf<'call' | 'cast'>[];
  /** The application's own functions among them. */
  readonly addedFunctions: readonly Pick<SqlFunction, 'name' | 'usage' | 'module'>[];
  /** The leaves with an index below this take part. */
  readonly leafCount: number;
  /** Of the logical plan. */
  readonly nodeCount: number;
}

/** Spreads even the smallest query over all leaves, with joins broadcast or partitioned whatever their size. */
export type Spreading = 'broadcast' | 'partition';
