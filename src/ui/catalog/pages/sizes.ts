import { Reading } from '../../watched.svelte';

/** The stored bytes of each table. */
export const readSizes = (): Reading<{ dataset_id: string; bytes: number }> =>
  new Reading(() => 'SELECT dataset_id, sum(size)::DOUBLE AS bytes FROM sys.segments GROUP BY 1');
