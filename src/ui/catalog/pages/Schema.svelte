<script lang="ts">
  import type { Dataset } from '../items';

  const { dataset }: { dataset: Dataset } = $props();
  const hasCounts = $derived(dataset.columns.some(({ distinct_count }) => distinct_count !== null));
</script>

{#if dataset.columns.length > 0}
  <table class="listing" aria-label="Columns">
    <thead>
      <tr>
        <th>Column</th>
        <th>Type</th>
        {#if hasCounts}<th class="number" title="An estimate">Distinct ≈</th>{/if}
      </tr>
    </thead>
    <tbody>
      {#each dataset.columns as { name, type, description, distinct_count }, index (index)}
        <tr>
          <th scope="row">
            <span>{name}</span>
            {#if description}<p class="detail">{description}</p>{/if}
          </th>
          <td>{type}</td>
          {#if hasCounts}<td class="number">{distinct_count?.toLocaleString('en')}</td>{/if}
        </tr>
      {/each}
    </tbody>
  </table>
{:else}
  <p class="empty">Its columns are known once it has been queried.</p>
{/if}

<style>
  table {
    table-layout: fixed;
  }
  table :is(th, td) {
    vertical-align: baseline;
  }
  table th:first-child {
    padding-left: 0;
  }
  th.number {
    width: 96px;
  }
  td:not(.number) {
    color: var(--muted);
    font: 11px / 1.5 var(--mono);
  }
</style>
