/** An index task, as one INSERT or REPLACE of its inputs. */
import * as v from 'valibot';
import { LochanError } from '../../../core/errors';
import type { Granularity } from '../../../core/granularity';
import { quoteName, quotePath, quoteString } from '../../../sql/names';
import { count, fields, flag, inert, invalid, type Reader } from '../../body';
import type { Session } from '../../session';
import { granularityNamed } from '../granularity';
import { timeLiteral, within, type Interval } from '../intervals';
import { lookupIn, pathNamed, selectFrom, union, type Opener, type Source } from '../sources';
import {
  asJson,
  asNumber,
  asOutput,
  asString,
  asTime,
  elementOf,
  junction,
  term,
  TIME,
  type Lookup,
  type Term,
} from '../terms';
import { inputFormat, type Uses } from './formats';
import { inputSource } from './inputs';
import { dataSchema, dimensionsOf, discovers, fitted, widened } from './schema';

/** These size segments and share work among machines. No answer depends on them. */
export const tuning =
  inert(`type maxRowsPerSegment maxRowsInMemory maxBytesInMemory maxTotalRows partitionsSpec indexSpec
  indexSpecForIntermediatePersists maxPendingPersists forceGuaranteedRollup maxNumConcurrentSubTasks maxRetry
  splitHintSpec totalNumMergeTasks maxNumSegmentsToMerge maxColumnsToMerge logParseExceptions maxSavedParseExceptions
  pushTimeout awaitSegmentAvailabilityTimeoutMillis taskStatusCheckPeriodMs targetPartitionSize numShards`);

export const ingestionSpec = fields({
  dataSchema,
  ioConfig: fields({
    type: v.optional(v.picklist(['index_parallel', 'index'])),
    inputSource,
    inputFormat: v.optional(inputFormat),
    appendToExisting: flag(),
    dropExisting: flag(),
  }),
  tuningConfig: v.optional(
    fields({ ...tuning, maxParseExceptions: v.optional(count(), 0), reportParseExceptions: flag() }),
    {},
  ),
});

type Spec = typeof ingestionSpec extends Reader<infer Parsed> ? Parsed : never;

/** What became of the input's rows. */
export interface RowStats {
  readonly processed: number;
  readonly processedWithError: number;
  readonly thrownAway: number;
  readonly unparseable: number;
}

/** The timestamp as the input has it. */
const GIVEN_TIME = '\0time';

/** All inputs as one, with the time of each row. */
async function readInputs({ dataSchema: schema, ioConfig }: Spec, session: Session) {
  const { timestampSpec, dimensionsSpec, transformSpec } = schema;
  const isOnlyTime =
    timestampSpec.isIso &&
    transformSpec.transforms.length === 0 &&
    dimensionsSpec.dimensions.every(({ name }) => name !== timestampSpec.column);
  const uses: Uses = {
    time: isOnlyTime ? timestampSpec.column : undefined,
    texts: dimensionsSpec.dimensions.flatMap(({ name, type }) => (type === 'string' ? name : [])),
  };
  const available: string[] = [];
  const openers = ioConfig.inputSource.map((open): Opener => async () => {
    const input = await open(ioConfig.inputFormat, uses, session);
    const { time, given } = timestampSpec.read(input);
    available.push(...(input.discoverable ?? input.columns.keys()));
    const times = [
      [TIME, term('time', time)],
      [GIVEN_TIME, asString(given.isList ? asJson(given) : given)],
    ] as const;
    return { ...input, columns: new Map([...input.columns, ...times]) };
  });
  return { source: await union(openers)(session, 't'), available };
}

/** A condition on a row, and SQL for what is then wrong with it. */
type Fault = readonly [test: string, reason: string];

function numberFault(name: string, value: Term): Fault[] {
  const reason = `${quoteString(`has "${name}" `)} || ${asJson(value).sql} || ', which is not a number'`;
  if (value.isList) return [[`len(${value.sql}) > 1`, reason]];
  if (value.kind !== 'string' && value.kind !== 'json') return [];
  return [[`(trim(${asString(value).sql}) <> '' AND ${asNumber(value).sql} IS NULL)`, reason]];
}

/** Counts the rows by what becomes of them, and fails at more faulty ones than are allowed. */
async function tally(
  source: Source,
  kept: string,
  [timeless, ...others]: readonly Fault[],
  allowed: number,
  session: Session,
): Promise<RowStats> {
  const isFlawed = junction(
    'OR',
    others.map(([test]) => test),
  );
  const counts = [timeless[0], `${kept} AND ${isFlawed}`, kept].map((test) => `count(*) FILTER (WHERE ${test})`);
  const [found] = await session.values(selectFrom(source, [...counts, 'count(*)']));
  const [unparseable, processedWithError, stored, total] = found.map(Number);
  const faulty = unparseable + processedWithError;
  if (faulty <= allowed)
    return {
      processed: stored - processedWithError,
      processedWithError,
      thrownAway: total - stored - unparseable,
      unparseable,
    };

  const arms = [timeless, ...others.map(([test, reason]) => [`${kept} AND ${test}`, reason])].map(
    ([test, reason]) => `WHEN ${test} THEN ${reason}`,
  );
  const rows = selectFrom(source, ['row_number() OVER () AS n', `CASE ${arms.join(' ')} END AS reason`]);
  const [[position, reason]] = await session.values(
    `SELECT n, left(reason, 300) FROM (${rows}) WHERE reason IS NOT NULL ORDER BY n LIMIT 1`,
  );
  throw new LochanError(
    'conversion',
    `Row ${position as bigint} of the input ${reason as string}. In all, ${faulty} ${faulty === 1 ? 'row is' : 'rows are'} faulty, and nothing was stored. ` +
      'To go on past such rows, set tuningConfig.maxParseExceptions.',
  );
}

export const rangeOf = (time: string, given: readonly Interval[]): string =>
  junction(
    'OR',
    given.map(({ start, end }) => `(${time} >= ${timeLiteral(start)} AND ${time} < ${timeLiteral(end)})`),
  );

function verbOf({ ioConfig }: Spec, target: string, spans: readonly Interval[]): string {
  if (ioConfig.appendToExisting && ioConfig.dropExisting)
    throw invalid('Set appendToExisting or dropExisting, not both.');
  if (ioConfig.appendToExisting) return `INSERT INTO ${target}`;
  if (ioConfig.dropExisting && spans.length === 0) throw invalid('dropExisting needs granularitySpec.intervals.');
  return `REPLACE INTO ${target} OVERWRITE ${ioConfig.dropExisting ? `WHERE ${rangeOf(TIME, spans)}` : 'TOUCHED'}`;
}

/** The start of the bucket that a row's time is cut to. */
function cut(time: string, granularity: Granularity, spans: readonly Interval[]): string {
  if (granularity === 'all') return timeLiteral(spans.at(0)?.start ?? 0n);
  return granularityNamed(granularity).floor?.(time) ?? time;
}

export async function ingest(spec: Spec, session: Session): Promise<RowStats> {
  const { dataSchema: schema, tuningConfig } = spec;
  const { metricsSpec: metrics, transformSpec, granularitySpec } = schema;
  const { segmentGranularity, queryGranularity, rollup } = granularitySpec;
  const path = pathNamed(schema.dataSource, session);
  const spans = widened(granularitySpec.intervals, segmentGranularity);
  const verb = verbOf(spec, quotePath(path), spans);

  const { source, available } = await readInputs(spec, session);
  // A transform sees the input's fields, and hides the one of its name from all else.
  const own = lookupIn(source.columns);
  const transformed = new Map(transformSpec.transforms.map(({ name, expression }) => [name, expression(own)]));
  const lookup: Lookup = (name) => transformed.get(name) ?? own(name);
  const time = asTime(lookup(TIME)).sql;
  const dimensions = dimensionsOf(schema, [...available, ...transformed.keys()], lookup);

  const isTimed = `(${time} >= TIMESTAMP '0001-01-01' AND ${time} < TIMESTAMP '10000-01-01')`;
  const kept = junction('AND', [
    isTimed,
    spans.length > 0 ? within(time, spans) : 'true',
    transformSpec.filter?.(lookup) ?? 'true',
  ]);
  const timeless = `coalesce('has the timestamp "' || ${own(GIVEN_TIME).sql} || '", which timestampSpec does not make a time of', ${quoteString(`has no timestamp in "${schema.timestampSpec.column}"`)})`;
  const numbers = [
    ...dimensions.flatMap(({ name, type }) => (type === 'number' ? name : [])),
    ...metrics.flatMap(({ fieldName, isNumeric }) =>
      isNumeric && fieldName && !lookup(fieldName).isList ? fieldName : [],
    ),
  ];
  const faults: Fault[] = [
    [`${isTimed} IS NOT TRUE`, timeless],
    ...numbers.flatMap((name) => numberFault(name, lookup(name))),
  ];
  const stats = await tally(
    source,
    kept,
    faults,
    tuningConfig.reportParseExceptions ? 0 : tuningConfig.maxParseExceptions,
    session,
  );

  const target = session.scope.snapshot.find(path);
  const old = target?.kind === 'table' ? target.table.columns : [];
  const keys = [
    `${cut(time, queryGranularity, spans)} AS ${TIME}`,
    ...dimensions.map(({ name, type, convert }) => {
      const value = asOutput(lookup(name));
      const single =
        type === 'number' && value.isList
          ? elementOf(value, `(CASE WHEN len(${value.sql}) = 1 THEN ${value.sql}[1] END)`)
          : value;
      return `${fitted(name, convert(single), old).sql} AS ${quoteName(name)}`;
    }),
  ];
  const items = [
    ...keys,
    ...metrics.map(({ name, value }) => `${value({ lookup, isStored: true }).sql} AS ${quoteName(name)}`),
  ];
  const groups = keys.map((_, index) => String(index + 1));
  const rows = { from: source.from, where: [...source.where, kept] };

  let query = selectFrom(rows, items);
  let layout = `PARTITIONED BY ${segmentGranularity}`;
  if (rollup) {
    query += ` GROUP BY ${groups.join(', ')}`;
    const merges = metrics.map(({ name, merge }) => `${merge}(${quoteName(name)})`);
    layout += ` ROLLUP BY ${queryGranularity === 'all' ? 'none' : queryGranularity}${merges.length > 0 ? ` (${merges.join(', ')})` : ''}`;
  } else if (metrics.length > 0) {
    // Each row is a group of its own, and the outer query keeps the grouping from being taken for a rollup.
    const numbered = `(${selectFrom(rows, ['t.*', 'row_number() OVER () AS "#"'])}) AS t`;
    query = `SELECT * FROM (${selectFrom({ from: numbered, where: [] }, items)} GROUP BY ${groups.join(', ')}, t."#")`;
  }
  await session.values(`${verb} ${query} ${layout}${discovers(schema) ? ' DISCOVER DIMENSIONS' : ''}`);
  return stats;
}
