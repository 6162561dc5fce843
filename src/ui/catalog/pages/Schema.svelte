<script lang="ts">
  import { fieldsIn, shortType, type Field } from '../fields';
  import type { Dataset } from '../items';

  const { dataset }: { dataset: Dataset } = $props();
  /** Of a file that is read where it lies, the planner has only upper bounds. */
  const hasCounts = $derived(
    dataset.kind === 'table' && dataset.columns.some(({ distinct_count }) => distinct_count !== null),
  );

  const unfold = (fields: readonly Field[], depth: number): (Field & { depth: number })[] =>
    fields.flatMap((field) => [{ ...field, depth }, ...unfold(fieldsIn(field.type), depth + 1)]);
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
      {#each unfold(dataset.columns, 0) as { name, type, description, distinct_count, depth }, index (index)}
        <tr class={{ inner: depth > 0 }}>
          <th scope="row" style:padding-left="{depth * 14}px">
            <span>{name}</span>
            {#if description}<p class="detail">{description}</p>{/if}
          </th>
          <td>{shortType(type)}</td>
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
  .inner :is(th, td) {
    padding-block: 2px;
  }
  th.number {
    width: 96px;
  }
  td:not(.number) {
    color: var(--muted);
    font: 11px / 1.5 var(--mono);
  }
</style>
