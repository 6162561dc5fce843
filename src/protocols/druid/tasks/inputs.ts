/** Input sources, and the time of each of their rows. */
import * as v from 'valibot';
import { fetchUrl } from '../../../broker/ingest/load';
import { assert } from '../../../core/errors';
import { jodaReader } from '../../../functions/druid/joda';
import { quoteString } from '../../../sql/names';
import { converted, invalid, name, shape, some, text, variants, type Reader } from '../../body';
import type { Session } from '../../session';
import { filter } from '../filters';
import { interval, requireTime, timeLiteral, within } from '../intervals';
import { select } from '../queries/query';
import { lookupIn, tableNamed } from '../sources';
import { asLong, asNumber, asString, TIME, type Term } from '../terms';
import type { Format, Input, InputFile, Uses } from './formats';

/** One file or table. */
export type Part = (
  format: Format | undefined,
  uses: Uses,
  session: Session,
) => Promise<Input & { readonly time?: string }>;

const file =
  (open: (session: Session) => InputFile | Promise<InputFile>): Part =>
  async (format, uses, session) => {
    if (!format) throw invalid('The field "spec.ioConfig.inputFormat" is required.');
    return format(await open(session), uses, session);
  };

const uri = v.pipe(
  text,
  v.check((given) => /^https?:\/\//i.test(given) && URL.canParse(given), 'an http or https URL'),
);

const download = (url: string): Part =>
  file(async ({ scope }) => {
    const fetched = await fetchUrl(url, {}, scope, { mayStay: false });
    assert('blob' in fetched, 'a download');
    return { blob: fetched.blob, name: fetched.name };
  });

export const inputSource: Reader<Part[]> = variants<Part[]>({
  inline: shape({ data: text }, ({ data }) => [file(() => ({ blob: new Blob([data]), name: 'the inline data' }))]),
  http: shape({ uris: some(uri) }, ({ uris }) => uris.map(download)),
  druid: shape({ dataSource: name, interval, filter: v.optional(filter) }, (spec) => [
    async (_format, _uses, session) => {
      const { from, columns, where, time } = await select(
        { ...spec, dataSource: tableNamed(spec.dataSource), intervals: [spec.interval] },
        session,
      );
      // The datasource may gain rows before it is read, so no bound can be left out.
      return { from, columns, where: [...where, within(time, [spec.interval])], time };
    },
  ]),
  combining: shape({ delegates: some(v.lazy(() => inputSource)) }, ({ delegates }) => delegates.flat()),
});

/** How many microseconds a unit has. */
const units: Readonly<Record<string, number>> = { posix: 1e6, ruby: 1e6, millis: 1e3, micro: 1, nano: 1e-3 };

/** SQL for the time that a value spells, or NULL. */
function parsed(value: Term, format: string): string {
  if (value.isList || value.kind === 'null') return 'CAST(NULL AS TIMESTAMP)';
  if (value.kind === 'time') return `CAST(${value.sql} AS TIMESTAMP)`;
  const { sql } = asString(value);
  if (format === 'iso') return `time_parse(${sql})`;
  if (format === 'auto') {
    const spelled = `coalesce(time_parse(${sql}), TRY_CAST(${sql} AS TIMESTAMPTZ)::TIMESTAMP)`;
    const millis = parsed(value, 'millis');
    return value.kind === 'string'
      ? `(CASE WHEN regexp_full_match(${sql}, '-?\\d+') THEN ${millis} ELSE ${spelled} END)`
      : millis;
  }
  if (!Object.hasOwn(units, format)) return `time_parse(${sql}, ${quoteString(format)})`;
  const whole = value.kind === 'string' ? `TRY_CAST(${sql} AS HUGEINT)` : asLong(value).sql;
  const micros =
    format === 'nano'
      ? `${whole} // 1000`
      : `${units[format] === 1e6 ? asNumber(value).sql : whole} * ${units[format]}`;
  return `TRY(make_timestamp(CAST(${micros} AS BIGINT)))`;
}

const timeFormat = converted(text, (format) => {
  const word = format.toLowerCase();
  if (word === 'auto' || word === 'iso' || Object.hasOwn(units, word)) return word;
  jodaReader(format);
  return format;
});

export const timestampSpec = shape(
  {
    column: v.optional(name, 'timestamp'),
    format: v.optional(timeFormat, 'auto'),
    missingValue: v.optional(converted(text, (given) => requireTime(given))),
  },
  ({ column, format, missingValue }) => ({
    column,
    isIso: format === 'auto' || format === 'iso',
    /** A row of a datasource has its own time, unless the spec names another of its columns. */
    read({ columns, time }: Awaited<ReturnType<Part>>): { readonly time: string; readonly given: Term } {
      const given = lookupIn(columns)(column);
      if (time && (given.kind === 'null' || column === TIME)) return { time, given };
      const own = parsed(given, format);
      if (missingValue === undefined) return { time: own, given };
      return { time: `(CASE WHEN ${given.sql} IS NULL THEN ${timeLiteral(missingValue)} ELSE ${own} END)`, given };
    },
  }),
);
