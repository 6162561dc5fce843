import type { Dataset } from '../../catalog/dataset';
import { shortPath } from '../../catalog/path';
import type { Stream } from '../../catalog/stream';
import { HUGEINT, VARCHAR } from '../../core/types';
import { describeUrl } from '../../sources/http/url';
import { quotePath } from '../../sql/printer';
import { count, instant, tableOf } from '../system/table';

const nameOf = ({ path }: Pick<Dataset, 'path'>): string => quotePath(shortPath(path));

export const streamTables = {
  'sys.streams': tableOf<Stream & { readonly table?: Dataset; readonly rejects?: Dataset }>(
    ({ snapshot: { streams, datasets } }) =>
      Array.from(streams.values(), (stream) => ({
        ...stream,
        table: datasets.get(stream.tableId ?? ''),
        rejects: datasets.get(stream.rejectsId ?? ''),
      })),
    {
      name: [VARCHAR, ({ name }) => name],
      table_name: [VARCHAR, (stream) => nameOf(stream.table ?? stream)],
      dataset_id: [VARCHAR, ({ tableId }) => tableId],
      connector: [VARCHAR, ({ connector }) => connector.toUpperCase()],
      url: [VARCHAR, ({ url }) => url && describeUrl(url)],
      status: [VARCHAR, ({ status }) => status],
      error: [VARCHAR, ({ error }) => error],
      last_offset: [VARCHAR, ({ position }) => position.offset],
      appended: count(({ appended }) => appended),
      skipped: count(({ skipped }) => skipped),
      rejected: count(({ rejected }) => rejected),
      rejects_table: [VARCHAR, ({ rejects }) => rejects && nameOf(rejects)],
      last_event_at: instant(({ lastEventAt }) => lastEventAt),
      created_at: instant(({ createdAt }) => createdAt),
    },
  ),
  'sys.offsets': tableOf(
    ({ snapshot }) =>
      [...snapshot.datasets.values()].flatMap((table) =>
        table.kind === 'table' ? (table.offsets ?? []).map(([producer, offset]) => ({ table, producer, offset })) : [],
      ),
    {
      table_name: [VARCHAR, ({ table }) => nameOf(table)],
      producer: [VARCHAR, ({ producer }) => producer],
      last_offset: [HUGEINT, ({ offset }) => BigInt(offset)],
    },
  ),
};
