/** An index task, as one INSERT or REPLACE of its inputs. */
import * as v from 'valibot';
import type { Granularity } from '../../../core/granularity';
import { quoteName, quoteString } from '../../../sql/names';
import { converted, count, fields, flag, inert, invalid } from '../../body';
import type { Session } from '../../session';
import { granularityNamed } from '../granularity';
import { timeLiteral, within, type Interval } from '../intervals';
import { lookupIn, selectFrom, union, type Opener } from '../sources';
import { asJson, asOutput, asString, asTime, elementOf, junction, term, TIME, type Lookup, type Term } from '../terms';
import { numberFault, tally, type Fault, type RowStats } from './faults';
import { inputFormat, type Uses } from './formats';
import { inputSource } from './inputs';
import { dataSchema, dimensionsOf, fitted, widened, type DataSchema, type StoredDimension } from './schema';
import { targetOf, type Writing } from './target';

/** These size segments and share work among machines. No answer depends on them. */
export const tuning =
  inert(`type maxRowsPerSegment maxRowsInMemory maxBytesInMemory maxTotalRows partitionsSpec indexSpec
  indexSpecForIntermediatePersists maxPendingPersists forceGuaranteedRollup maxNumConcurrentSubTasks maxRetry
  splitHintSpec totalNumMergeTasks maxNumSegmentsToMerge maxColumnsToMerge logParseExceptions maxSavedParseExceptions
  pushTimeout awaitSegmentAvailabilityTimeoutMillis taskStatusCheckPeriodMs targetPartitionSize numShards`);

const specFields = fields({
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

type Spec = v.InferOutput<typeof specFields>;

export const ingestionSpec = converted(specFields, (spec) => {
  const { appendToExisting, dropExisting } = spec.ioConfig;
  if (dropExisting && appendToExisting) throw invalid('Set appendToExisting or dropExisting, not both.');
  if (dropExisting && spec.dataSchema.granularitySpec.intervals.length === 0)
    throw invalid('dropExisting needs granularitySpec.intervals.');
  return spec;
});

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

/** The start of the bucket that a row's time is cut to. */
function cut(time: string, granularity: Granularity, spans: readonly Interval[]): string {
  if (granularity === 'all') return timeLiteral(spans.at(0)?.start ?? 0n);
  return granularityNamed(granularity).floor?.(time) ?? time;
}

/** A row has no time, or a value that should be a number is none. */
function faultsOf(
  schema: DataSchema,
  dimensions: readonly StoredDimension[],
  isTimed: string,
  lookup: Lookup,
): Fault[] {
  const missing = quoteString(`has no timestamp in "${schema.timestampSpec.column}"`);
  const unread = `'has the timestamp "' || ${lookup(GIVEN_TIME).sql} || '", which timestampSpec does not make a time of'`;
  const numbers = [
    ...dimensions.flatMap(({ name, type }) => (type === 'number' ? name : [])),
    ...schema.metricsSpec.flatMap(({ fieldName, isNumeric }) =>
      isNumeric && fieldName && !lookup(fieldName).isList ? fieldName : [],
    ),
  ];
  return [
    [`${isTimed} IS NOT TRUE`, `coalesce(${unread}, ${missing})`],
    ...numbers.flatMap((name) => numberFault(name, lookup(name))),
  ];
}

/** A list of one value stands for that value where a number is wanted. */
function storedValue({ name, type, convert }: StoredDimension, lookup: Lookup): Term {
  const value = asOutput(lookup(name));
  if (type !== 'number' || !value.isList) return convert(value);
  return convert(elementOf(value, `(CASE WHEN len(${value.sql}) = 1 THEN ${value.sql}[1] END)`));
}

function queryOf(rows: Writing['rows'], keys: readonly string[], metrics: readonly string[], rollsUp: boolean): string {
  const items = [...keys, ...metrics];
  const groups = keys.map((_, index) => index + 1).join(', ');
  if (rollsUp) return `${selectFrom(rows, items)} GROUP BY ${groups}`;
  if (metrics.length === 0) return selectFrom(rows, items);
  // Each row is a group of its own, and the outer query keeps the grouping from being taken for a rollup.
  const from = `(${selectFrom(rows, ['t.*', 'row_number() OVER () AS "#"'])}) AS t`;
  return `SELECT * FROM (${selectFrom({ from, where: [] }, items)} GROUP BY ${groups}, t."#")`;
}

export async function ingest(spec: Spec, session: Session): Promise<RowStats> {
  const { dataSchema: schema, tuningConfig } = spec;
  const { appendToExisting, dropExisting } = spec.ioConfig;
  const { transformSpec, granularitySpec } = schema;
  const spans = widened(granularitySpec.intervals, granularitySpec.segmentGranularity);
  const { source, available } = await readInputs(spec, session);

  // A transform sees the input's fields, and hides the one of its name from all else.
  const own = lookupIn(source.columns);
  const transformed = new Map(transformSpec.transforms.map(({ name, expression }) => [name, expression(own)]));
  const lookup: Lookup = (name) => transformed.get(name) ?? own(name);
  const time = asTime(lookup(TIME)).sql;
  const dimensions = dimensionsOf(schema, [...available, ...transformed.keys()], lookup);

  const isTimed = `(${time} >= TIMESTAMP '0001-01-01' AND ${time} < TIMESTAMP '10000-01-01')`;
  const isWanted = spans.length > 0 ? within(time, spans) : 'true';
  const kept = junction('AND', [isTimed, isWanted, transformSpec.filter?.(lookup) ?? 'true']);
  const allowed = tuningConfig.reportParseExceptions ? 0 : tuningConfig.maxParseExceptions;
  const stats = await tally(source, kept, faultsOf(schema, dimensions, isTimed, lookup), allowed, session);

  const rows = { from: source.from, where: [...source.where, kept] };
  const target = await targetOf(
    { schema, appendToExisting, dropped: dropExisting ? spans : undefined, rows, time },
    session,
  );
  const keys = [
    `${cut(time, granularitySpec.queryGranularity, spans)} AS ${TIME}`,
    ...dimensions.map(
      (each) => `${fitted(each.name, storedValue(each, lookup), target.columns).sql} AS ${quoteName(each.name)}`,
    ),
  ];
  const metrics = schema.metricsSpec.map(
    ({ name, value }) => `${value({ lookup, isStored: true }).sql} AS ${quoteName(name)}`,
  );
  await target.write(queryOf(rows, keys, metrics, granularitySpec.rollup));
  return stats;
}
