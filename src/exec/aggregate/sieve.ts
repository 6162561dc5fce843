/**
 * GROUP BY for a top-N of counts or sums, without making most groups. Once those turn out to be many, one scan adds each
 * row to a bucket of its keys, and another aggregates only the rows of the buckets that reach a bar. If enough of their
 * groups reach it too, no other group can be among the greatest; if not, all rows are aggregated after all.
 */
import { toDouble } from '../../codegen/exact';
import { rowLayout } from '../../codegen/layout';
import { asF64, notNull, type Compiled } from '../../codegen/value';
import type { Emitter } from '../../codegen/emitter';
import { DOUBLE } from '../../core/types';
import { operatorsIn, type Call, type OperatorOf } from '../../plan/physical/operators';
import { countRows } from '../../segments/statistics';
import { f64, type F64 } from '../../wasm/expressions';
import { collectRows, trade } from '../exchange';
import type { Opener } from '../open';
import { extend, type Pipeline } from '../pipeline/pipeline';
import { drain } from '../pipeline/run';
import type { Scope } from '../pipeline/scope';
import type { Query } from '../query';
import { idsOf, readRows } from '../rows/source';
import { Aggregation } from './aggregate';
import { Buckets } from './buckets';

type Aggregate = OperatorOf<'aggregate'>;

/** The groups are many if a leaf has this many after less than this share of its rows. */
const [MANY_GROUPS, EARLY] = [20_000, 1 / 4];

/** A decimal stands for its stored integer, as its sum does. NULL is 0. */
function amountOf(emitter: Emitter, value: Compiled): F64 {
  const amount = emitter.f.let(value.form === 'f64' ? value.value : toDouble(emitter, notNull(value)));
  return emitter.f.let(value.isNull?.select(f64(0), amount) ?? amount);
}

/** At least what the current row adds to its group's result. */
function emitBound(scope: Scope, { name, args }: Call): F64 {
  if (name === 'count') return f64(1);
  const amount = amountOf(scope.emitter, scope.column(args[0]));
  return amount.lt(0).select(f64(0), amount);
}

async function sumOverLeaves(query: Query, own: number): Promise<number> {
  let sum = own;
  const load = () => ({ runs: [{ count: own, sequence: 0 }], bytes: new Uint8Array() });
  if (query.leafCount > 1)
    await trade(
      query,
      () => [load],
      ({ runs }) => (sum += runs[0].count),
    );
  return sum;
}

/** Aggregates as usual, and gives nothing if any leaf soon has many groups. */
async function ifFewGroups(query: Query, operator: Aggregate, input: Pipeline[]): Promise<Pipeline[] | undefined> {
  const { progress, leafCount } = query;
  const segments = operatorsIn(operator).flatMap((below) => (below.kind === 'scan' ? below.segments : []));
  const early = progress.rowsScanned + (EARLY * countRows(segments)) / leafCount;
  const aggregation = new Aggregation(query, operator);
  let areMany = false;
  await aggregation.take(
    input,
    () => (areMany ||= progress.rowsScanned < early && aggregation.groupCount > MANY_GROUPS),
  );
  if ((await sumOverLeaves(query, Number(areMany))) === 0) return aggregation.finish();
  aggregation.abandon();
  return undefined;
}

export async function openSieved(
  query: Query,
  operator: Aggregate,
  top: Required<Aggregate>['top'],
  open: Opener,
): Promise<Pipeline[]> {
  const call = operator.calls[top.call];
  const keysIn = (scope: Scope): Compiled[] => operator.groups.map(({ id }) => scope.column(id));
  const openInput = (): Promise<Pipeline[]> => {
    for (const { counts } of operatorsIn(operator.input)) if (counts !== undefined) query.meter.recount(counts);
    return open(operator.input, []);
  };
  const few = await ifFewGroups(query, operator, await openInput());
  if (few) return few;

  const buckets = new Buckets(query);
  await drain(query, await openInput(), {
    emit: ({ emitter, scope }) => buckets.emitAdd(emitter, keysIn(scope), emitBound(scope, call)),
  });
  const bar = await buckets.setBar(top.count);

  if (bar > 0) {
    const sieved = extend(await openInput(), ({ emitter, scope }, next, downstream) => {
      emitter.f.jumpIf(buckets.emitMayReach(emitter, keysIn(scope)).isZero(), next);
      downstream(next);
    });
    const aggregation = new Aggregation(query, operator);
    const groups = await aggregation.run(sieved);
    const reaching = extend(groups, ({ emitter, scope }, next, downstream) => {
      emitter.f.jumpIf(amountOf(emitter, scope.column(call.column.id)).lt(asF64(emitter.constant(bar, DOUBLE))), next);
      downstream(next);
    });
    const columns = [...operator.groups, ...operator.calls.map(({ column }) => column)];
    const rows = await collectRows(query, reaching, idsOf(columns), rowLayout(columns));
    if ((await sumOverLeaves(query, rows.count)) >= top.count) return readRows(query, rows, idsOf(columns));
    rows.release();
    aggregation.abandon();
  }
  return new Aggregation(query, operator).run(await openInput());
}
