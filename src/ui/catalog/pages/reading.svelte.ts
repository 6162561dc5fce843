import { asLochanError } from '../../activity.svelte';
import { getWorkbench } from '../../workbench.svelte';

/** A query of the system tables that runs again whenever the catalog is read. Make it while a component starts. */
export class Reading<Row> {
  rows = $state.raw<readonly Row[]>([]);
  loaded = $state(false);
  error = $state<string>();

  constructor(sql: () => string) {
    const workbench = getWorkbench();
    $effect(() => {
      void workbench.catalog.readings;
      let isLatest = true;
      workbench.rows<Row>(sql()).then(
        (rows) => isLatest && Object.assign(this, { rows, loaded: true, error: undefined }),
        (error: unknown) => isLatest && (this.error = asLochanError(error).message),
      );
      return () => (isLatest = false);
    });
  }
}

/** The stored bytes and segments of each table. */
export const readSizes = (): Reading<{ dataset_id: string; bytes: number; segments: number }> =>
  new Reading(() => 'SELECT dataset_id, sum(size)::DOUBLE AS bytes, count(*) AS segments FROM sys.segments GROUP BY 1');
