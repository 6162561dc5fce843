import type { Emitter } from '../codegen/emitter';
import type { Slot } from '../codegen/slots';
import type { Compiled } from '../codegen/value';
import type { Facts, Range } from '../core/facts';
import type { Session } from '../core/session';
import type { SqlType } from '../core/types';
import type { Value } from '../core/values';
import type { Work } from '../core/work';
import type { I32 } from '../wasm/expressions';
import type { Column } from './aggregates/column';

/** An argument as overloads see it. `constant` is there for a literal, whose type is more pliable than a column's. */
export interface Argument {
  readonly type: SqlType;
  readonly constant?: Value;
}

/** The types that arguments are cast to, and the result's. */
export interface Signature {
  readonly args: readonly SqlType[];
  readonly returns: SqlType;
  /** It takes any argument that has a CAST to its type, and not only an implicit one. */
  readonly explicit?: boolean;
}

/** The overload that needs the cheapest implicit casts is chosen; among equals, the first. */
export interface Overload {
  /** Fixed types, or a rule that gives the types for some arguments, or nothing where it does not take them. */
  readonly signature: Signature | ((args: readonly Argument[]) => Signature | undefined);
}

/** One place where a function is called, after its arguments were cast. */
export interface CallSite {
  /** One that is `inStripe` lies in the current segment, among the column's other values. */
  readonly args: readonly (Argument & { readonly inStripe?: boolean })[];
  readonly returns: SqlType;
  readonly session: Session;
}

/** Code that is downloaded when a query first needs it. */
export interface Library {
  load(): Promise<void>;
}

interface ScalarTraits extends Overload {
  /** The implementation sees NULL arguments. Otherwise a NULL argument gives NULL without it being asked. */
  readonly takesNulls?: boolean;
  /** It may give NULL for arguments that are not. */
  readonly givesNulls?: boolean;
  /** It raises an error for no argument, so it may run on rows that a query would not have given it. */
  readonly total?: boolean;
  /** Bounds the result, given what is known of the arguments. What lies outside the result's type is an error. */
  readonly range?: (args: readonly (Facts & Argument)[], returns: SqlType) => Range | undefined;
  /** For a function of one timestamp and constants: its result holds for this many microseconds of the wall clock at a time. */
  readonly period?: (args: readonly Argument[]) => bigint | undefined;
  readonly library?: Library;
  /** So many of its first arguments are text that its TypeScript gets as UTF-8, to read during the call. */
  readonly rawTexts?: number;
  /** For a function in TypeScript, to which text takes about a microsecond to pass. */
  readonly shortcut?: (site: CallSite) => Shortcut | undefined;
}

/** Gives up on a value where the condition holds. */
export type Decline = (condition: I32) => void;

/** Wasm for the arguments that are usual. It gives what the function's TypeScript would, or declines. */
export type Shortcut = (emitter: Emitter, args: readonly Compiled[], decline: Decline) => Compiled;

/** A function is Wasm that it emits, or TypeScript that compiled code calls. */
export type ScalarOverload = ScalarTraits &
  (
    | { readonly emit: (emitter: Emitter, args: readonly Compiled[], site: CallSite) => Compiled }
    /** Called once for each call site, so that patterns and formats that are constant are parsed once. */
    | { readonly prepare: (site: CallSite) => (...args: never[]) => Value }
  );

/** Makes bound expressions of type `E`, so that this folder needs no knowledge of plans. Calls are resolved afresh. */
export interface Composer<E> {
  typeOf(expr: E): SqlType;
  literal(value: Value, type: SqlType): E;
  cast(expr: E, type: SqlType): E;
  call(name: string, ...args: E[]): E;
  compare(op: '=' | '<>' | '<' | '<=' | '>' | '>=', left: E, right: E): E;
  isNull(expr: E): E;
  and(...conditions: E[]): E;
  when(condition: E, then: E, otherwise: E): E;
  coalesce(...args: E[]): E;
  /** NULL where computing `expr` fails. */
  orNull(expr: E): E;
  /** Casts to the type that all have in common. */
  unify(...args: E[]): E[];
  /** A list or a struct of parts that have the types for it. */
  build(type: SqlType, parts: readonly E[]): E;
  field(struct: E, index: number): E;
  /** These take a map as a list of its entries. Places are BIGINTs from 1, or from -1 at the end. */
  operation(op: 'length' | 'element' | 'slice', list: E, ...places: E[]): E;
  mapElements(list: E, change: (element: E) => E): E;
  filterElements(list: E, test: (element: E, place: E) => E): E;
  /** An aggregate of the elements, with any further arguments. */
  summarize(name: string, list: E, ...more: E[]): E;
}

interface Entry {
  readonly name: string;
  readonly aliases?: readonly string[];
  /** How it is called, as the manual shows it: `substring(text, start[, length])`. */
  readonly usage: string;
  /** One sentence. */
  readonly help: string;
  /** The URL that an application registered it from. */
  readonly module?: string;
}

export interface ScalarFunction extends Entry {
  readonly kind: 'scalar';
  readonly overloads: readonly ScalarOverload[];
  /** `statement`: it reads the clock, so holds for one statement. `row`: each call may give another value. */
  readonly changes?: 'statement' | 'row';
}

/** A function that the binder replaces with other expressions, so that plans have one spelling of it. */
export interface Macro extends Entry {
  readonly kind: 'macro';
  /** Gives nothing where it does not take these arguments. */
  readonly expand: <E>(compose: Composer<E>, args: readonly E[], constants: readonly Argument[]) => E | undefined;
}

/** Where an aggregate is computed, with what is proven of its input. */
export interface AggregateSite {
  readonly args: readonly (Facts & Argument)[];
  readonly returns: SqlType;
  /** No group has more rows than this. */
  readonly maxRows: number;
  /** Whether a group may reach `finish` without any `update`. */
  readonly mayBeEmpty: boolean;
}

/** A running state in compiled code. Its slots start as zero, or as NULL where they are nullable. */
export interface Accumulator {
  readonly state: readonly Facts[];
  readonly result: Facts;
  update(emitter: Emitter, state: readonly Slot[], args: readonly Compiled[]): void;
  /** Takes in the state of later rows. */
  merge(emitter: Emitter, state: readonly Slot[], other: readonly Compiled[]): void;
  finish(emitter: Emitter, state: readonly Compiled[]): Compiled;
}

interface AggregateTraits extends Overload {
  /** The arguments, by index, whose NULLs it sees. A row where any other argument is NULL is skipped. */
  readonly takesNulls?: readonly number[];
}

export type AggregateOverload = AggregateTraits &
  (
    | { readonly accumulate: (site: AggregateSite) => Accumulator }
    /** For what needs all of a group at once: gets a column for each argument. */
    | {
        readonly collect: (site: CallSite) => (...columns: Column<never>[]) => Work<Value>;
        /** The order of its rows is nothing to it, and it mostly asks for the `nth` of its first argument. */
        readonly isByRank?: boolean;
      }
    /** For what is made of other aggregates, as AVG is of SUM and COUNT. They take over DISTINCT and FILTER. */
    | {
        readonly derive: <E>(
          compose: Composer<E>,
          aggregate: (name: string, ...args: E[]) => E,
          args: readonly E[],
        ) => E;
      }
  );

export interface AggregateFunction extends Entry {
  readonly kind: 'aggregate';
  readonly overloads: readonly AggregateOverload[];
  /** The aggregate that gives this one's result from its results on parts, and the result on no rows if not NULL. */
  readonly rollUp?: { readonly name: string; readonly empty?: Value };
  /** An aggregate of the same arguments whose result can be stored and rolled up, and this one's result from that. */
  readonly state?: { readonly name: string; readonly finish: <E>(compose: Composer<E>, state: E) => E };
  /** Repeating a row never changes the result, as for MIN. */
  readonly ignoresDuplicates?: boolean;
  /** The order of the rows can change the result, as for STRING_AGG. Otherwise an ORDER BY inside it is dropped. */
  readonly ordered?: boolean;
  /** How the rows are divided and merged can change the result, so no reflection may stand for them. */
  readonly isUnsteady?: boolean;
}

/** The sorted rows of one partition, and the row that a window function is asked about. Rows count from 0. */
export interface WindowCursor {
  readonly size: number;
  readonly row: number;
  /** The rows that tie with this one, with `peersEnd` excluded, and how many sets of ties come before them. */
  readonly peersStart: number;
  readonly peersEnd: number;
  readonly peerGroup: number;
  /** A constant BIGINT is given as a number. */
  argument(index: number, row: number): Value;
  /** The row that is `n`th in the frame, from 0, or from its end where `n` is negative. Honours IGNORE NULLS. */
  nthInFrame(n: number): number | undefined;
  /** The row `distance` rows away in the partition. Honours IGNORE NULLS. */
  neighbour(distance: number): number | undefined;
}

/** Copies an argument from some row, which spares turning it into a JavaScript value. */
export interface WindowPick {
  readonly argument: number;
  readonly row: number;
}

export type WindowOverload = Overload &
  (
    | { readonly compute: (cursor: WindowCursor) => number | null }
    | { readonly pick: (cursor: WindowCursor, argumentCount: number) => WindowPick | undefined }
  );

export interface WindowFunction extends Entry {
  readonly kind: 'window';
  readonly overloads: readonly WindowOverload[];
}

export type SqlFunction = ScalarFunction | Macro | AggregateFunction | WindowFunction;
