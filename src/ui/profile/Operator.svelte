<script lang="ts">
  import type { QueryProfile } from '../../client';
  import { formatBytes } from '../figures';
  import { formatMillis, nameOf, particularsOf, pipelinesAround } from './wording';

  const { query, id }: { query: QueryProfile; id: number } = $props();

  const OWN_WORK: Partial<Record<string, string>> = {
    join: 'Building its hash table.',
    aggregate: 'Preparing its groups, and merging those of all leaves.',
    sort: 'Sorting.',
    window: 'Sorting, and computing its functions.',
  };

  const operator = $derived(query.operators[id]);
  const whole = (count: number): string => count.toLocaleString('en');

  const facts = $derived.by(() => {
    const { kind, rows, estimatedRows, inputs, scan, ownMillis, exchangeMillis } = operator;
    const list: [name: string, value: string, note?: string][] = [
      [scan ? 'Rows read' : 'Rows out', whole(rows), `The planner expected ${whole(estimatedRows)}.`],
    ];
    if (inputs.length > 0) list.unshift(['Rows in', inputs.map((at) => whole(query.operators[at].rows)).join(' and ')]);
    if (scan) {
      const { segments, segmentsScanned, segmentsSkipped, bytesRead, bytesFetched } = scan;
      const skipped = segmentsSkipped === undefined ? undefined : `${whole(segmentsSkipped)} skipped.`;
      list.push(['Segments', `${whole(segmentsScanned)} of ${whole(segments)}`, skipped]);
      list.push(['Read from storage', formatBytes(bytesRead)], ['Fetched', formatBytes(bytesFetched)]);
    }
    for (const { name, millis, operators } of pipelinesAround(id, query)) {
      const names = operators.map((at) => nameOf(query.operators[at])).join(' → ');
      list.push([`Pipeline ${name}`, formatMillis(millis), operators.length > 1 ? `${names}, together.` : undefined]);
    }
    if (ownMillis > 0) list.push(['Alone', formatMillis(ownMillis), OWN_WORK[kind]]);
    if (exchangeMillis > 0)
      list.push(['Exchange', formatMillis(exchangeMillis), 'Sending rows to other leaves, and waiting for theirs.']);
    return list;
  });
</script>

<div role="group" aria-label="Selected operator" aria-live={query.isComplete ? 'polite' : 'off'}>
  <h4>{nameOf(operator)}</h4>
  <p class="particulars">{particularsOf(operator)}</p>
  <dl>
    {#each facts as [name, value, note] (name)}
      <div>
        <dt>{name}</dt>
        <dd>{value}</dd>
        {#if note}<dd class="detail">{note}</dd>{/if}
      </div>
    {/each}
  </dl>
  {#if query.leaves.length > 1}<p class="detail">Counts are of all leaves, and times of the slowest.</p>{/if}
</div>

<style>
  [role='group'] {
    position: sticky;
    top: 12px;
    display: grid;
    gap: 6px;
  }
  .particulars {
    font: 12px / 1.5 var(--mono);
    overflow-wrap: anywhere;
  }
  dl div {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    padding: 5px 0;
    border-top: 1px solid var(--line);
  }
  dd:not(.detail) {
    font-weight: 600;
  }
  dd.detail {
    flex-basis: 100%;
  }
</style>
