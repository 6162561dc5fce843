<script lang="ts">
  import { quoteString } from '../../../sql/names';
  import Chart from '../../charts/Chart.svelte';
  import type { ChartSpec } from '../../charts/spec';
  import { formatBytes, formatCount } from '../../figures';
  import type { Dataset } from '../items';
  import { Reading } from '../../watched.svelte';
  import Status from './Status.svelte';

  const { dataset }: { dataset: Dataset } = $props();

  /** The segments of one interval are one bar. A table that is not partitioned has a bar for each. */
  const segments = new Reading<{ since: Date | null; until: Date; segments: number }>(
    () => `SELECT min(coalesce(start_time, min_time)) AS since, max(coalesce(end_time, max_time)) AS until,
        min(partition_num) + 1 AS place, sum(num_rows) AS row_count,
        count(*) AS segments, sum(size) AS bytes
      FROM sys.${dataset.kind === 'table' ? 'segments' : 'file_segments'} WHERE dataset_id = ${quoteString(dataset.dataset_id)}
      GROUP BY start_time, end_time, CASE WHEN start_time IS NULL THEN partition_num END ORDER BY start_time, place`,
  );

  const count = $derived(segments.rows.reduce((sum, bar) => sum + bar.segments, 0));

  /** Bars that would overlap on a timeline stand in the order of their rows. */
  const hasTime = $derived(
    segments.rows.every(
      ({ since, until }, index, all) => since && since < until && (index === 0 || since >= all[index - 1].until),
    ),
  );
  const size = { field: 'bytes', label: 'Size', format: formatBytes };
  const spec: ChartSpec = $derived({
    rows: segments.rows,
    y: { field: 'row_count', label: 'Rows' },
    ...(hasTime
      ? {
          kind: 'histogram',
          x: { field: 'since', label: 'Interval' },
          end: 'until',
          details: [{ field: 'segments', label: 'Segments' }, size],
        }
      : { kind: 'bar', horizontal: false, x: { field: 'place', label: 'Segment', type: 'category' }, details: [size] }),
  });
</script>

<Status error={segments.error} />
{#if count > 0}
  <section aria-label="Segments">
    <h3 class="caption">{formatCount(count, 'segment')}</h3>
    <Chart {spec} height={190} />
  </section>
{/if}
