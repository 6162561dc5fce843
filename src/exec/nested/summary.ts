/** An aggregate within one value: the same accumulators as in GROUP BY, with their state in locals. */
import type { Emitter } from '../../codegen/emitter';
import { notNull, nullWhere, type Compiled } from '../../codegen/value';
import { packedView, viewOf, type View } from '../../codegen/views';
import { assert } from '../../core/errors';
import { factsOfType } from '../../core/facts';
import { listType, structType } from '../../core/nested';
import { compareValues, type Value } from '../../core/values';
import { complete } from '../../core/work';
import { Column } from '../../functions/aggregates/column';
import type { Accumulator } from '../../functions/definition';
import { aggregateOverload } from '../../functions/registry';
import type { ExprOf } from '../../plan/expression';
import type { Operands } from './operations';

type Summary = Extract<ExprOf<'nested'>, { op: 'summary' }>;
type Row = readonly Value[];

/** Offsets have 32 bits. */
const MOST_ELEMENTS = 2 ** 32;

export function emitSummary(operands: Operands, expr: Summary): Compiled {
  const { emitter } = operands;
  const { type: returns, depth, distinct } = expr;
  const overload = aggregateOverload(expr.name, expr.overload);
  const skipsNull = (argument: number): boolean => !overload.takesNulls?.includes(argument);
  const rowsOf = (lists: Row): Row[] => {
    for (let level = 1; level < depth; level++) lists = lists.flatMap((list) => list ?? []);
    const rows = (lists as Row[]).filter((row) => row.every((value, i) => value !== null || !skipsNull(i)));
    return distinct ? withoutRepeats(rows) : rows;
  };
  const hosted = (run: (lists: Row) => Value, type = returns): Compiled =>
    emitter.unlessNull(type, [operands.value(expr.args[0])], (args) => emitter.host(run, args, type, true));

  if ('collect' in overload) {
    const collect = overload.collect({ args: expr.arguments, returns, session: emitter.program.environment.session });
    return hosted((lists) => {
      const rows = rowsOf(lists);
      return complete(
        collect(...expr.arguments.map((_, i) => new Column(rows.length, (row) => rows[row][i] as never))),
      );
    });
  }
  assert('accumulate' in overload, 'an aggregate that the binder did not replace');
  const args = expr.arguments.map((argument) => ({ ...argument, ...factsOfType(argument.type) }));
  const accumulator = overload.accumulate({ args, returns, maxRows: MOST_ELEMENTS, mayBeEmpty: true });
  const skipped = args.map((_, i) => skipsNull(i));
  if (!distinct) return accumulate(emitter, accumulator, skipped, operands.view(expr.args[0]), depth);
  const rows = hosted(rowsOf, listType(structType(args.map(({ type }) => ({ name: '', type })))));
  return accumulate(emitter, accumulator, skipped, packedView(emitter, rows), 1);
}

/** Keeps the first of equal rows. */
function withoutRepeats(rows: readonly Row[]): Row[] {
  if (rows.every((row) => row.length === 1 && typeof row[0] !== 'object'))
    return [...new Set(rows.map(([value]) => value))].map((value) => [value]);
  const sorted = [...rows.keys()].sort((a, b) => compareValues(rows[a], rows[b]));
  const firsts = new Set(sorted.filter((at, i) => i === 0 || compareValues(rows[sorted[i - 1]], rows[at]) !== 0));
  return rows.filter((_, at) => firsts.has(at));
}

/** The state ends with the row, so text need not be copied to be kept in it. */
const claimed = (value: Compiled, lasting: boolean): Compiled =>
  value.form === 'bytes' ? { ...value, lasting } : value;

/** `skipsNull` tells of each argument whether a NULL in it leaves the row out. */
function accumulate(
  emitter: Emitter,
  accumulator: Accumulator,
  skipsNull: readonly boolean[],
  lists: View,
  depth: number,
): Compiled {
  const { f } = emitter;
  const state = accumulator.state.map((facts) => emitter.slot(facts));
  state.forEach((slot, i) => slot.set(emitter.null(accumulator.state[i].type)));
  const visit = (list: View, level: number): void =>
    f.for(0, list.count, 1, (index, next) => {
      const inner = viewOf(emitter, list.part(index));
      if (level < depth) return visit(inner, level + 1);
      const values = skipsNull.map((skips, i) => {
        const value = claimed(emitter.settle(inner.part(i).load()), true);
        if (skips && value.isNull) f.jumpIf(value.isNull, next);
        return skips ? notNull(value) : value;
      });
      accumulator.update(emitter, state, values);
    });
  visit(lists, 1);
  const result = accumulator.finish(
    emitter,
    state.map((slot) => slot.get()),
  );
  return nullWhere(claimed(result, false), lists.isNull);
}
