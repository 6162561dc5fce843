import type { Dataset } from '../../../catalog/dataset';
import type { Table } from '../../../catalog/table';
import type { Segment } from '../../../segments/segment';
import { describeUrl } from '../../../sources/http/url';
import type { Origin } from '../../../sources/origin';
import { hasSet, segmentsOf, type SetOrigin } from '../../../sources/sets/file-set';
import { changesBetween, withChanges } from '../../../sources/sets/schema';
import type { StatementContext } from '../../context';
import { put } from '../add';
import type { Loaded } from '../load';

export type Described = Loaded & { readonly origin: Origin };

/** Where the description of some files is kept: in the catalog, or for `FROM '…'` in this tab. */
export interface Holder {
  readonly table: Table;
  readonly origin: Origin;
  /** Puts a new description in the place of this one. Like `revise`, it needs `catalog.writing`. */
  replace(described: Described): Promise<void>;
  /** Changes what is known of a set of files, as it is by then. Gives the segments that it has afterwards. */
  revise(change: (origin: SetOrigin) => SetOrigin): Promise<readonly Segment[]>;
}

export const describedSet = (origin: SetOrigin, notes: readonly string[] = []): Described & { stored: false } => ({
  columns: origin.set.columns.map(({ name, type, field }) => ({ name, type, field })),
  segments: segmentsOf(origin),
  stored: false,
  origin,
  notes,
});

/** Opening a file changes no row, so the version stays unless the columns change. */
const isSameVersion = (before: SetOrigin, after: SetOrigin): boolean =>
  before.signature === after.signature && before.set.nextField === after.set.nextField;

export function datasetHolder(
  dataset: Dataset | undefined,
  { catalog }: Pick<StatementContext, 'catalog'>,
): Holder | undefined {
  if (!dataset || dataset.kind === 'view' || !dataset.origin || dataset.origin.host?.kind === 'trino') return undefined;
  const { id, table, origin } = dataset;
  return {
    table,
    origin,

    async replace(described) {
      const changes = changesBetween(
        table.columns,
        origin.set ? table.columns : described.columns,
        describeUrl(origin.url),
      );
      const isCommitted = await catalog.commit((draft) => {
        // Another query may have been quicker, or the dataset may have been dropped or replaced.
        const now = draft.snapshot.datasets.get(id);
        if (now?.version !== dataset.version || now.kind === 'view') return false;
        const { host, source, changes: known } = now.origin ?? origin;
        const kept = { ...described.origin, host, source, changes: withChanges(known, changes) };
        put(draft, now.path, { ...described, origin: kept }, true);
        return true;
      });
      if (!isCommitted && described.stored) catalog.discard(described.segments);
    },

    revise: (change) =>
      catalog.commit((draft) => {
        const now = draft.snapshot.datasets.get(id);
        if (now?.kind !== 'file' || !hasSet(now.origin)) return [];
        if (now.origin.set.locations.join() !== origin.set?.locations.join()) return [];
        const revised = change(now.origin);
        const { columns, segments } = describedSet(revised);
        const version = isSameVersion(now.origin, revised) ? now.version : String(draft.commit);
        draft.put({ ...now, version, origin: revised, table: { ...now.table, version, columns, segments } });
        return segments;
      }),
  };
}
