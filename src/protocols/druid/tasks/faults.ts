/** The rows of a task's input that cannot be stored as they are. */
import { LochanError } from '../../../core/errors';
import { quoteString } from '../../../sql/names';
import type { Session } from '../../session';
import { selectFrom, type Source } from '../sources';
import { asJson, asNumber, asString, junction, type Term } from '../terms';

/** What became of the input's rows. */
export interface RowStats {
  readonly processed: number;
  readonly processedWithError: number;
  readonly thrownAway: number;
  readonly unparseable: number;
}

/** A condition on a row, and SQL for what is then wrong with it. */
export type Fault = readonly [test: string, reason: string];

export function numberFault(name: string, value: Term): Fault[] {
  const reason = `${quoteString(`has "${name}" `)} || ${asJson(value).sql} || ', which is not a number'`;
  if (value.isList) return [[`len(${value.sql}) > 1`, reason]];
  if (value.kind !== 'string' && value.kind !== 'json') return [];
  return [[`(trim(${asString(value).sql}) <> '' AND ${asNumber(value).sql} IS NULL)`, reason]];
}

/** Counts the rows by what becomes of them, and fails at more faulty ones than are allowed. */
export async function tally(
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
