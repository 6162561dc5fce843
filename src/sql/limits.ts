import { LochanError, type Span } from '../core/errors';

/**
 * How many levels a statement's tree may have. Every later stage recurses over trees, so this is what keeps them
 * within a worker's stack of about 500 kB. Each operator of a chain such as `a + b + c` is a level and a call is two,
 * but AND, OR, IN, CASE and UNION are flat, and the parser folds a very long sum or concatenation into runs.
 */
export const MAX_DEPTH = 300;

/** A query within another costs this many levels, since it becomes several operators of a plan. */
export const QUERY_DEPTH = 5;

/** A SUMMARIZE within a query costs this many levels, since it reads its own query three times. */
export const SUMMARY_DEPTH = 75;

/** How many items a list may have. Later stages pass one as the arguments of a call, which lie on the stack. */
export const MAX_ITEMS = 25_000;
/** Each key of a grouping or an order is compared with the others, and each table of a WITH sees those before it. */
export const MAX_KEYS = 2000;
/** Each item of a ROLLUP makes a grouping set that has all the items before it. */
export const MAX_ROLLUP_ITEMS = 100;
/** Enough for the deepest field of a table in the deepest folder. */
export const MAX_NAME_PARTS = 200;

export const tooLong = (most: number, span?: Span): LochanError =>
  new LochanError(
    'limit_exceeded',
    `This list can have at most ${most.toLocaleString('en')} items. Use fewer, or put values in a table or a parameter.`,
    span,
  );

export const tooDeep = (span?: Span): LochanError =>
  new LochanError(
    'limit_exceeded',
    `The statement is nested too deeply: the limit is ${MAX_DEPTH} levels of operators or joins, or ` +
      `${MAX_DEPTH / QUERY_DEPTH} of queries. Store a part of it in a table.`,
    span,
  );
