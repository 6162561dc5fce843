/** Stores a table's events rolled up, and reads back what became of each. */
import { LochanError, type Lochan } from '../../../../client';
import { granularities } from '../../../../core/granularity';
import { isNumeric } from '../../../../core/types';
import { quoteName } from '../../../../sql/names';
import { resultOf, type Result } from '../../result';
import type { Grain } from './grains';

const [MOST_EVENTS, MOST_ROWS] = [120, 120];

interface Choices {
  readonly table: string;
  /** The table that it makes. */
  readonly into: string;
  readonly grain: Grain;
  readonly leftOut: readonly string[];
}

export interface Rolled {
  /** All that could be kept: the columns that are neither the time nor numbers. */
  readonly dimensions: readonly string[];
  readonly eventCount: number;
  readonly rowCount: number;
  /** The first rows. */
  readonly stored: Result;
  /** The first ones, each with the place of the row that it went into. */
  readonly events: readonly { readonly millis: number; readonly row: number }[];
}

export async function rollUp(
  db: Lochan,
  { table, into, grain, leftOut }: Choices,
  signal: AbortSignal,
): Promise<Rolled> {
  const [source, target] = [quoteName(table), quoteName(into)];
  const { fields } = await db.submit(`FROM ${source} LIMIT 0`, { signal }).profile();
  const timeField = fields.find(({ type }) => type.kind.startsWith('timestamp') || type.kind === 'date');
  if (!timeField) throw new LochanError('invalid_query', `Rollup needs a column of timestamps, and ${table} has none.`);
  const others = fields.filter((field) => field !== timeField);
  const dimensions = others.flatMap(({ name, type }) => (isNumeric(type) ? [] : name));
  const kept = dimensions.filter((name) => !leftOut.includes(name)).map(quoteName);
  const metrics = others.flatMap(({ name, type }) => (isNumeric(type) ? quoteName(name) : []));
  const time = `${quoteName(timeField.name)}::TIMESTAMP`;

  await db.sql(
    `CREATE OR REPLACE TABLE ${target} AS
     SELECT ${[`${time} AS __time`, ...kept, '1::BIGINT AS "#events"', ...metrics].join(', ')} FROM ${source}
     PARTITIONED BY ALL ROLLUP BY ${grain} (${['"#events"', ...metrics].map((name) => `sum(${name})`).join(', ')})`,
    { signal },
  );
  const order = [`time_floor(${time}, '${granularities[grain].period}')`, ...kept].join(', ');
  const [stored, [counts], events] = await Promise.all([
    resultOf(db, `FROM ${target} ORDER BY ${['__time', ...kept].join(', ')}`, { signal }, { rowLimit: MOST_ROWS }),
    db.rows<Pick<Rolled, 'eventCount' | 'rowCount'>>(
      `SELECT coalesce(sum("#events"), 0) AS eventCount, count(*) AS rowCount FROM ${target}`,
      { signal },
    ),
    db.rows<Rolled['events'][number]>(
      `SELECT epoch_ms(${time}) AS millis, dense_rank() OVER (ORDER BY ${order}) - 1 AS "row"
       FROM ${source} ORDER BY 2, 1 LIMIT ${MOST_EVENTS}`,
      { signal },
    ),
  ]);
  return { dimensions, ...counts, stored, events };
}
