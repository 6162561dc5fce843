/** Aggregates of a repeated field across records. Each follows its own path, and none changes what another sees. */
import { BIGINT } from '../../core/types';
import type { AggregateFunction } from '../../functions/definition';
import { cast, coalesce, expandAggregate, requireFunction, summaryOf, type ResolvedCall } from '../compose';
import {
  and,
  columnRef,
  columnsIn,
  compare,
  isNull,
  literal,
  not,
  substitute,
  type Column,
  type Expr,
} from '../expression';
import type { Plan } from '../logical';
import { operation, rowOf } from '../nesting';
import { renaming } from '../rewriting/builders';
import type { Modifiers } from './aggregates';
import { invalid, type Binder, type Block } from './binder';
import { attach } from './deferred';
import { bigint } from './operators';
import type { Level, Repetitions } from './repetitions';

/** A path that is unnested below a query's aggregate, with the columns for each of its levels. */
export interface Spread {
  readonly chain: readonly Level[];
  readonly elements: readonly Column[];
  readonly places: readonly Column[];
}

const renamingOf = ({ chain, elements }: Spread): Map<number, Expr> =>
  renaming(
    chain.map(({ column }) => column),
    elements,
  );

/**
 * An aggregate that rolls up is first taken within each record. For the others, the query's first such path is
 * unnested, and the lists on any further one are collected.
 */
export function acrossRecords(
  { binder, block, repetitions }: { binder: Binder; block: Block; repetitions: Repetitions },
  chain: readonly Level[],
  call: ResolvedCall,
  { distinct: isWritten, filter, orderBy }: Modifiers,
  define: (call: ResolvedCall, modifiers?: Modifiers) => Expr,
): Expr {
  const { rollUp, ordered, ignoresDuplicates } = requireFunction(call.name) as AggregateFunction;
  const distinct = isWritten && !ignoresDuplicates;
  const rows = repetitions.nest(chain, rowOf(call.args), filter);
  if (rollUp && !distinct && !ordered) {
    const total = expandAggregate(rollUp.name, [summaryOf(call, rows, chain.length, false)], define);
    return coalesce([cast(total, call.type), literal(rollUp.empty ?? null, call.type)]);
  }
  const spread = (block.spread ??= {
    chain,
    elements: chain.map(({ column }) => binder.copyOf(column)),
    places: chain.map(() => binder.context.newColumn('place', BIGINT)),
  });
  if (spread.chain.at(-1) === chain.at(-1)) {
    const restated = (expr: Expr): Expr => substitute(repetitions.closed(expr), renamingOf(spread));
    const isElement = not(isNull(columnRef(spread.places[chain.length - 1])));
    return define(
      { ...call, args: call.args.map(restated) },
      {
        distinct,
        filter: and([isElement, ...(filter ? [restated(filter)] : [])]),
        orderBy: orderBy.map((key) => ({ ...key, expr: restated(key.expr) })),
      },
    );
  }
  if (orderBy.length > 0)
    throw invalid(
      'An aggregate of a repeated field takes no ORDER BY beside one of another. Use UNNEST to make rows of it.',
    );
  return summaryOf(call, operation('orEmpty', expandAggregate('list', [rows], define)), chain.length + 1, distinct);
}

/** Unnests the block's spread path. The aggregates that are not of its elements then see only each record's first row. */
export function spreadOut(binder: Binder, { spread, aggregates }: Block, input: Plan): Plan {
  if (!spread) return input;
  const { chain, elements, places } = spread;
  const isFirst = places.map((place) => compare('=', coalesce([columnRef(place), bigint(1)]), bigint(1)));
  for (const [key, call] of aggregates) {
    const own = call.filter ? [call.filter] : [];
    if (!columnsIn(own).has(places[chain.length - 1].id))
      aggregates.set(key, { ...call, filter: and([...isFirst, ...own]) });
  }
  return chain.reduce((below: Plan, { list }, i): Plan => {
    const lists = [{ column: elements[i], expr: substitute(list, renamingOf(spread)) }];
    return { kind: 'unnest', input: attach(binder, below, [list]), lists, ordinality: places[i], outer: true };
  }, input);
}
