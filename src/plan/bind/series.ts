/** `range`, which stops before its end, and `generate_series`, which includes it. */
import { LochanError } from '../../core/errors';
import { BIGINT, INTERVAL, TIMESTAMP, TIMESTAMPTZ } from '../../core/types';
import { MICROS_PER_DAY, toInteger, type Interval, type Value } from '../../core/values';
import { resolveOverload } from '../../functions/resolve';
import type { TableExpressionOf } from '../../sql/ast';
import { unsupported } from '../../sql/cursor';
import { call, cast, compose, operandOf } from '../compose';
import { columnRef, type Comparison, type Expr } from '../expression';
import type { Plan } from '../logical';
import { outputOf } from '../traversal';
import type { Binder, Place, Relation, Site } from './binder';
import { evaluated, hasColumns, isConstant } from './constants';
import { attach } from './deferred';
import { bindExpression } from './expressions';
import { bigint, filter, ONE_ROW, project, refsOf } from './operators';
import { Scope } from './scope';

export const seriesFunctions: ReadonlySet<string> = new Set(['range', 'generate_series']);

const overloads = [
  [BIGINT, BIGINT, BIGINT],
  [TIMESTAMP, TIMESTAMP, INTERVAL],
  [TIMESTAMPTZ, TIMESTAMPTZ, INTERVAL],
].map((args) => ({ signature: { args, returns: args[0] } }));

interface Series {
  readonly start: Expr;
  readonly stop: Expr;
  readonly step: Expr;
  /** How a value of the series compares with `stop`. */
  readonly op: Comparison;
}

/** A plan, and over it the series' value and its position from 1. */
type Rows = readonly [plan: Plan, value: Expr, position: Expr];

export function bindSeries(place: Place, node: TableExpressionOf<'function'>): Relation {
  const { binder } = place;
  const site: Site = { ...place, scope: Scope.empty, clause: 'FROM' };
  const written = node.args.map((arg) => bindExpression(site, arg));
  const args =
    written.length === 1
      ? [bigint(0), ...written, bigint(1)]
      : written.length === 2
        ? [...written, bigint(1)]
        : written;
  const signature = resolveOverload(overloads, args.map(operandOf))?.signature;
  if (!signature || node.options.length > 0)
    throw new LochanError(
      'type_mismatch',
      `${node.name} takes one to three integers, or two timestamps and an INTERVAL.`,
    );
  const [start, stop, writtenStep] = args.map((arg, i) => cast(arg, signature.args[i]));
  if (hasColumns(writtenStep)) throw unsupported(`a step of ${node.name} that is not a constant`, node.span);

  const step = evaluated(binder, writtenStep);
  const op = `${isAscending(step.value) ? '<' : '>'}${node.name === 'range' ? '' : '='}` as const;
  const series = { start, stop, step, op };
  const stride = hasColumns(start) || hasColumns(stop) ? undefined : strideOf(step.value, start);
  const [plan, value, position] = stride === undefined ? stepped(binder, series) : counted(binder, series, stride);
  const names = node.ordinality ? [node.name, 'ordinality'] : [node.name];
  return { plan: project(binder, plan, [value, position].slice(0, names.length), names), names };
}

function isAscending(step: Value): boolean {
  const parts = step === null ? [1] : typeof step === 'object' ? Object.values(step as Interval) : [step];
  const [rises, falls] = [parts.some((part) => Number(part) > 0), parts.some((part) => Number(part) < 0)];
  if (rises !== falls) return rises;
  throw new LochanError('invalid_argument', `The step of a series cannot ${rises ? 'mix signs' : 'be zero'}.`);
}

/** The step as an integer, unless its length varies: that of months does, and in a time zone that of days. */
function strideOf(step: Value, { type }: Expr): bigint | undefined {
  if (step === null || typeof step === 'bigint') return step ?? 0n;
  const { months, days, micros } = step as Interval;
  return months !== 0 || (days !== 0 && type.kind === 'timestamptz')
    ? undefined
    : BigInt(days) * MICROS_PER_DAY + micros;
}

function counted(binder: Binder, { start, stop, op }: Series, stride: bigint): Rows {
  const [first, last] = [start, stop].map((end) => evaluated(binder, end).value);
  const sign = stride < 0n ? -1n : 1n;
  const isEmpty = first === null || last === null || stride === 0n;
  const room = isEmpty ? -1n : (toInteger(last) - toInteger(first)) * sign - BigInt(op.length === 1);
  const count = room < 0n ? 0 : Number(room / (stride * sign) + 1n);
  if (!Number.isSafeInteger(count)) throw new LochanError('limit_exceeded', 'A series can have at most 2^53 values.');

  // Where the ends read the clock, the plan keeps them, so that no reflection takes the series for a constant.
  const isDirect = start.type.kind === 'integer' && isConstant(start);
  const origin = isDirect ? toInteger(first ?? 0n) : 0n;
  const step = stride || 1n;
  const column = binder.context.newColumn('range', BIGINT);
  const range: Plan = { kind: 'range', column, start: origin, step, count };
  const offset = columnRef(column);
  const value = isDirect
    ? offset
    : call('+', [start, start.type.kind === 'integer' ? offset : call('to_microseconds', [offset])]);
  const position = call('+', [call('//', [call('-', [offset, bigint(origin)]), bigint(step)]), bigint(1)]);
  return [isConstant(stop) ? range : filter(range, compose.compare(op, value, stop)), value, position];
}

/** Adds the step again and again, in a recursion whose rows are the value, its position and the end. */
function stepped(binder: Binder, { start, stop, step, op }: Series): Rows {
  const round = (input: Plan, exprs: readonly Expr[]): Plan => {
    const plan = project(binder, input, exprs, ['value', 'position', 'stop']);
    const [value, , end] = refsOf(plan);
    return filter(plan, compose.compare(op, value, end));
  };
  const base = round(attach(binder, ONE_ROW, [start, stop]), [start, bigint(1), stop]);
  const [previous, columns] = [0, 1].map(() => outputOf(base).map((column) => binder.copyOf(column)));
  const relation = binder.context.newRelation();
  const [value, position, end] = previous.map(columnRef);
  const next = round({ kind: 'reference', relation, columns: previous }, [
    call('+', [value, step]),
    call('+', [position, bigint(1)]),
    end,
  ]);
  return [
    { kind: 'recursion', relation, base, step: next, columns, distinct: false },
    columnRef(columns[0]),
    columnRef(columns[1]),
  ];
}
