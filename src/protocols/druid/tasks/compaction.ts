/** A compaction task. */
import * as v from 'valibot';
import { requireTable } from '../../../broker/writes/target';
import { quoteName, quotePath } from '../../../sql/names';
import { boolean, fields, inert, invalid, name, only } from '../../body';
import type { Session } from '../../session';
import { granularityNamed, simpleGranularity } from '../granularity';
import { interval } from '../intervals';
import { timesIn } from '../queries/query';
import { pathNamed } from '../sources';
import { tuning } from './ingestion';
import { rangeOf } from './target';

export const compactionFields = {
  dataSource: name,
  interval: v.optional(interval),
  ioConfig: v.optional(
    fields({
      type: only('compact'),
      inputSpec: fields({ type: only('interval'), interval }),
      ...inert('dropExisting allowNonAlignedInterval'),
    }),
  ),
  granularitySpec: v.optional(
    fields({
      segmentGranularity: v.optional(simpleGranularity),
      queryGranularity: v.optional(simpleGranularity),
      rollup: v.optional(boolean),
    }),
    {},
  ),
  segmentGranularity: v.optional(simpleGranularity),
  tuningConfig: v.optional(fields(tuning)),
};

type Spec = v.InferOutput<v.ObjectSchema<typeof compactionFields, undefined>>;

export async function compact(spec: Spec, session: Session): Promise<undefined> {
  if (spec.ioConfig && spec.interval) throw invalid('Give "ioConfig.inputSpec" or "interval", not both.');
  const span = spec.ioConfig?.inputSpec.interval ?? spec.interval;
  if (!span) throw invalid('The field "ioConfig.inputSpec" is required.');
  const table = requireTable(session.scope.snapshot, { path: pathNamed(spec.dataSource, session) });
  const { datasource } = table;
  if (!datasource) throw invalid(`"${spec.dataSource}" is not partitioned by time, so it has no intervals to compact.`);
  const {
    segmentGranularity = spec.segmentGranularity,
    queryGranularity,
    rollup = !!datasource.rollup,
  } = spec.granularitySpec;
  if (datasource.rollup && !rollup) throw invalid('The rollup of a datasource cannot be undone.');

  const target = quotePath(table.path);
  const column = (id: number): string => quoteName(table.table.columns.find(({ field }) => field === id)?.name ?? '');
  const time = column(datasource.time);
  const grain = queryGranularity ?? datasource.rollup?.granularity ?? 'none';
  const merges = datasource.rollup?.metrics.map(({ field, merge }) => `${merge}(${column(field)})`) ?? [];
  const layout = [
    `PARTITIONED BY FLOOR(${time} TO ${segmentGranularity ?? datasource.granularity})`,
    datasource.clusteredBy.length > 0 ? `CLUSTERED BY ${datasource.clusteredBy.map(column).join(', ')}` : '',
    rollup ? `ROLLUP BY ${grain}${merges.length > 0 ? ` (${merges.join(', ')})` : ''}` : '',
    datasource.discovers ? 'DISCOVER DIMENSIONS' : '',
  ].join(' ');
  const cut = queryGranularity && !rollup ? granularityNamed(queryGranularity).floor?.(time) : undefined;

  const isWhole = timesIn(table)?.every(({ start, end }) => span.start <= start && end <= span.end);
  const keepsLayout = !segmentGranularity && !queryGranularity && rollup === !!datasource.rollup;
  const range = rangeOf(time, [span]);
  const rows = `SELECT *${cut ? ` REPLACE (${cut} AS ${time})` : ''} FROM ${target} WHERE ${range}`;
  if (isWhole && !cut) await session.values(`ALTER TABLE ${target} ${keepsLayout ? 'COMPACT' : `SET ${layout}`}`);
  else await session.values(`REPLACE INTO ${target} OVERWRITE WHERE ${range} ${rows} ${layout}`);
}
