import { findDatePart, type DatePart } from '../core/calendar-units';
import type { Grain } from '../core/reflection-fields';
import { DATE, sameType, TIMESTAMPTZ, VARCHAR, type SqlType } from '../core/types';
import { compareValues, type Interval, type Value } from '../core/values';
import { call, cast } from '../plan/compose';
import type { PlanContext } from '../plan/context';
import { literal, transform, type Expr } from '../plan/expression';
import { fingerprint } from '../plan/fingerprint';
import { mirror, type Terms } from './terms';

/** The finer grains whose buckets lie wholly within each grain's. Weeks cross the edges of months, so it is no ladder. */
const NESTED: Readonly<Record<Grain, readonly Grain[]>> = {
  minute: [],
  hour: ['minute'],
  day: ['minute', 'hour'],
  week: ['minute', 'hour', 'day'],
  month: ['minute', 'hour', 'day'],
  quarter: ['minute', 'hour', 'day', 'month'],
  year: ['minute', 'hour', 'day', 'month', 'quarter'],
};

/** In microseconds. */
const DAY = 86_400_000_000n;
const LENGTHS: Partial<Record<Grain, bigint>> = { minute: DAY / 1440n, hour: DAY / 24n, day: DAY };

const isGrain = (unit: unknown): unit is Grain => typeof unit === 'string' && Object.hasOwn(NESTED, unit);

/** The coarsest grain within which each part of a time stays the same. */
const PART_GRAINS = new Map<unknown, Grain>([
  ...(Object.keys(NESTED) as Grain[]).map((grain) => [grain, grain] as const),
  ...['dow', 'isodow', 'doy'].map((part) => [part, 'day'] as const),
  ...['isoyear', 'yearweek'].map((part) => [part, 'week'] as const),
  ...['decade', 'century', 'millennium', 'era'].map((part) => [part, 'year'] as const),
]);

const FUNCTION_GRAINS = new Map<string, Grain>([
  ['dayname', 'day'],
  ['monthname', 'month'],
  ['last_day', 'month'],
]);

/** The strftime specifiers that each grain settles, coarsest first. */
const FORMAT_GRAINS: readonly (readonly [Grain, string])[] = [
  ['year', '%Yy'],
  ['month', '%YymbB'],
  ['day', '%YymbBdaAjuwUWVGx'],
  ['hour', '%YymbBdaAjuwUWVGxHIp'],
  ['minute', '%YymbBdaAjuwUWVGxHIpM'],
];

const isTime = ({ kind }: SqlType): boolean => kind === 'date' || kind === 'timestamp' || kind === 'timestamptz';
const constantOf = (expr: Expr | undefined): Value | undefined => (expr?.kind === 'literal' ? expr.value : undefined);

const partNamed = (name: Value | undefined): DatePart | undefined =>
  typeof name === 'string' ? findDatePart(name) : undefined;

function formatGrain(format: Value | undefined): Grain | undefined {
  if (typeof format !== 'string') return undefined;
  const used = [...format.matchAll(/%-?(.)/g)].map(([, specifier]) => specifier);
  return FORMAT_GRAINS.find(([, settled]) => used.every((specifier) => settled.includes(specifier)))?.[0];
}

/** Without an origin, buckets count from a midnight that starts a month or a week. Those of instants do so in UTC. */
function widthGrain([width, time, ...more]: readonly Expr[]): Grain | undefined {
  if (time.kind === 'literal') return undefined;
  const origin = more.length ? constantOf(more[0]) : 0n;
  if (width.kind !== 'literal' || !width.value || typeof origin !== 'bigint' || time.type.kind === 'timestamptz')
    return undefined;
  const { months, micros } = width.value as Interval;
  const divides = (grain: Grain): boolean => [micros, origin].every((span) => span % (LENGTHS[grain] ?? DAY) === 0n);
  return months ? 'month' : (['day', 'hour', 'minute'] as const).find(divides);
}

/** The grain within whose buckets a function of one time has one value. */
function steadyGrain(expr: Expr): Grain | undefined {
  if (expr.kind === 'cast') return expr.type.kind === 'date' ? 'day' : undefined;
  if (expr.kind !== 'call') return undefined;
  const constant = expr.args.map(constantOf).find((value) => value !== undefined);
  if (expr.name === 'time_bucket') return widthGrain(expr.args);
  if (expr.name === 'strftime') return formatGrain(constant);
  if (expr.name === 'date_trunc' || expr.name === 'date_part') return PART_GRAINS.get(partNamed(constant));
  return expr.args.length === 1 ? FUNCTION_GRAINS.get(expr.name) : undefined;
}

/** A time that is stored only as the start of its bucket. */
export interface Bucket {
  readonly time: Expr;
  readonly grain: Grain;
  /** The start of the bucket, as a function of `time` and as it is stored. Both have the type of `time`. */
  readonly floor: Expr;
  readonly stored: Expr;
}

/** The buckets that a stored expression is the start of. A date is also seen as the timestamp that it was cast to. */
export function bucketsIn(floor: Expr, stored: Expr): Bucket[] {
  const time = floor.args.at(-1);
  const isDay = floor.kind === 'cast' && floor.type.kind === 'date';
  const grain = isDay
    ? 'day'
    : floor.kind === 'call' && floor.name === 'date_trunc' && partNamed(constantOf(floor.args[0]));
  if (!time || !isTime(time.type) || !isGrain(grain)) return [];
  const isWidenedDate = time.kind === 'cast' && sameType(time.args[0].type, DATE);
  return (isWidenedDate ? [time, time.args[0]] : [time]).map((seen) => ({
    time: seen,
    grain,
    floor: cast(floor, seen.type),
    stored: cast(stored, seen.type),
  }));
}

const constants = new WeakMap<PlanContext, Map<string, Value>>();

/** Evaluating compiles, and many reflections ask about the same few edges. */
function evaluated(expr: Expr, context: PlanContext): Value {
  const known = constants.get(context) ?? new Map<string, Value>();
  const value = known.get(fingerprint(expr)) ?? context.evaluate(expr);
  constants.set(context, known.set(fingerprint(expr), value));
  return value;
}

/** Whether a comparison with a constant takes or leaves every bucket whole. `t <= midnight` takes one instant of a day. */
function cutsAtEdge(comparison: Expr, { time, grain, floor }: Bucket, terms: Terms, context: PlanContext): boolean {
  if (comparison.kind !== 'compare') return false;
  const [left, right] = comparison.args;
  const [op, limit] =
    left.kind === 'literal' ? [mirror(comparison.op), left.value] : [comparison.op, constantOf(right)];
  if (!/^[<>]=?$/.test(op) || (typeof limit !== 'bigint' && typeof limit !== 'number')) return false;
  const isInstant = typeof limit === 'bigint';
  // Dates and timestamps reach far beyond the calendar's years, where they cannot be truncated.
  if (Math.abs(Number(limit)) > (isInstant ? 9e18 : 1e8)) return false;
  const step = (by: number): Value => (isInstant ? limit + BigInt(by) : limit + by);
  const shift = op === '>' || op === '<=' ? 1 : 0;
  const edge = step(shift);
  // Most grains of a plain timestamp have one length, which spares compiling the floor.
  if (time.type.kind === 'timestamp' && typeof edge === 'bigint') {
    const length = LENGTHS[grain];
    if (length || edge % DAY) return edge % (length ?? DAY) === 0n;
  }
  const floorOf = (value: Value): Value =>
    evaluated(
      transform(floor, (node) => (terms.key(node) === terms.key(time) ? literal(value, time.type) : node)),
      context,
    );
  if (floorOf(edge) !== edge) return false;
  // Where clocks go back, a floor can lie after its time.
  return time.type.kind !== 'timestamptz' || compareValues(floorOf(step(shift - 1)), edge) < 0;
}

/** Whether the session's clocks move in the middle of an hour, as on Lord Howe Island and the Chatham Islands. */
function splitsHours(context: PlanContext): boolean {
  const [winter, summer] = [Date.UTC(2024, 0), Date.UTC(2024, 6)].map((millis) =>
    evaluated(call('date_part', [literal('minute', VARCHAR), literal(BigInt(millis) * 1000n, TIMESTAMPTZ)]), context),
  );
  return winter !== summer || winter === 45n;
}

/** `expr` over a stored bucket, if it is a function of that time which has one value throughout each bucket. */
export function overBucket(expr: Expr, bucket: Bucket, terms: Terms, context: PlanContext): Expr | undefined {
  const variables = expr.args.filter((arg) => arg.kind !== 'literal');
  if (variables.length !== 1 || terms.key(variables[0]) !== terms.key(bucket.time)) return undefined;
  const grain = steadyGrain(expr);
  if (grain === 'hour' && bucket.grain === 'hour' && bucket.time.type.kind === 'timestamptz' && splitsHours(context))
    return undefined;
  const isSteady = grain
    ? grain === bucket.grain || NESTED[grain].includes(bucket.grain)
    : expr.kind === 'isNull' || cutsAtEdge(expr, bucket, terms, context);
  return isSteady ? { ...expr, args: expr.args.map((arg) => (arg === variables[0] ? bucket.stored : arg)) } : undefined;
}
