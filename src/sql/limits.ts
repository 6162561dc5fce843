import { LochanError, type Span } from '../core/errors';

/**
 * How many levels a statement's tree may have. Every later stage recurses over trees, so this is what keeps them
 * within a worker's stack of about 500 kB. Each operator of a chain such as `a + b + c` is a level and a call is two,
 * but AND, OR, IN, CASE and UNION are flat, and the parser folds a very long sum or concatenation into runs.
 */
export const MAX_DEPTH = 300;

/** A query within another costs this many levels, since it becomes several operators of a plan. */
export const QUERY_DEPTH = 5;

export const tooDeep = (span?: Span): LochanError =>
  new LochanError(
    'limit_exceeded',
    `The statement is nested too deeply: the limit is ${MAX_DEPTH} levels of operators or joins, or ` +
      `${MAX_DEPTH / QUERY_DEPTH} of queries. Store a part of it in a table.`,
    span,
  );
