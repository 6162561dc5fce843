/** How a task's rows join a datasource, or take the place of its rows. */
import type { StoredTable } from '../../../catalog/dataset';
import { pathName, type Path } from '../../../catalog/path';
import type { TableColumn } from '../../../catalog/table';
import { phrase, quoteName, quotePath } from '../../../sql/names';
import { invalid, read } from '../../body';
import type { Guard } from '../../guard';
import type { Session } from '../../session';
import { granularityNamed } from '../granularity';
import { condensed, ETERNITY, interval, timeLiteral, type Interval } from '../intervals';
import { timesIn } from '../queries/query';
import { pathNamed, selectFrom, type Source } from '../sources';
import { junction, TIME } from '../terms';
import { discovers, type DataSchema } from './schema';

export const rangeOf = (time: string, given: readonly Interval[]): string =>
  junction(
    'OR',
    given.map(({ start, end }) => `(${time} >= ${timeLiteral(start)} AND ${time} < ${timeLiteral(end)})`),
  );

export interface Writing {
  readonly schema: DataSchema;
  readonly appendToExisting: boolean;
  /** With dropExisting: the intervals that lose their rows. */
  readonly dropped?: readonly Interval[];
  /** The rows to be stored, and SQL for their time. */
  readonly rows: Pick<Source, 'from' | 'where'>;
  readonly time: string;
}

export interface Target {
  /** The columns that the new ones must agree with. */
  readonly columns: readonly TableColumn[];
  write(query: string): Promise<void>;
}

/** The intervals that get rows. */
async function touched({ schema, rows, time }: Writing, session: Session): Promise<Interval[]> {
  const { floor, around } = granularityNamed(schema.granularitySpec.segmentGranularity);
  const starts = await session.values(`${selectFrom(rows, [floor?.(time) ?? 'NULL'])} GROUP BY 1`);
  if (!floor) return starts.map(() => read(interval, ETERNITY));
  return condensed(starts.map(([time]) => around(time as bigint)).map(([start, end]) => ({ start, end })));
}

async function replacesAll(table: StoredTable, writing: Writing, session: Session): Promise<boolean> {
  const times = table.datasource && !writing.appendToExisting ? timesIn(table) : undefined;
  if (!times?.length) return false;
  const replaced = writing.dropped ?? (await touched(writing, session));
  return times.every((held) => replaced.some(({ start, end }) => start <= held.start && held.end <= end));
}

function layoutOf(schema: DataSchema): string {
  const { segmentGranularity, queryGranularity, rollup } = schema.granularitySpec;
  const merges = schema.metricsSpec.map(({ name, merge }) => `${merge}(${quoteName(name)})`);
  return phrase(
    `PARTITIONED BY ${segmentGranularity}`,
    rollup && `ROLLUP BY ${queryGranularity === 'all' ? 'none' : queryGranularity}`,
    rollup && merges.length > 0 && `(${merges.join(', ')})`,
    discovers(schema) && 'DISCOVER DIMENSIONS',
  );
}

const unchanged = ({ id, path, version }: StoredTable): Guard => ({
  expected: version,
  versionIn: ({ datasets }) => datasets.get(id)?.version,
  complaint: `"${pathName(path)}" changed while the task ran, so nothing was replaced. Submit the task again.`,
});

function verbOf({ appendToExisting, dropped }: Writing, path: Path): string {
  if (appendToExisting) return `INSERT INTO ${quotePath(path)}`;
  return `REPLACE INTO ${quotePath(path)} OVERWRITE ${dropped ? `WHERE ${rangeOf(TIME, dropped)}` : 'TOUCHED'}`;
}

/** Where no old row stays, neither do the old columns and the old rollup: in Druid those belong to the segments. */
export async function targetOf(writing: Writing, session: Session): Promise<Target> {
  const { schema } = writing;
  const path = pathNamed(schema.dataSource, session);
  const found = session.scope.snapshot.find(path);
  const table = found?.kind === 'table' ? found : undefined;
  const writer = (verb: string, guard?: Guard) => (query: string) =>
    session.change([`${verb} ${query} ${layoutOf(schema)}`], guard);
  if (table && (await replacesAll(table, writing, session)))
    return { columns: [], write: writer(`REPLACE INTO ${quotePath(path)} OVERWRITE ALL`, unchanged(table)) };
  if (table?.datasource?.rollup && !schema.granularitySpec.rollup)
    throw invalid(
      `"${schema.dataSource}" is rolled up, so granularitySpec.rollup can be false only to replace all of its rows.`,
    );
  return { columns: table?.table.columns ?? [], write: writer(verbOf(writing, path)) };
}
