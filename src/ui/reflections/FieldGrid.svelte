<script lang="ts">
  import type { Column } from '../catalog/items';
  import { search } from '../search';
  import FieldRow from './FieldRow.svelte';
  import type { Layout } from './layout';

  /** Of a wider dataset, the rest are found by name. */
  const MOST_SHOWN = 60;

  let { columns, layout = $bindable() }: { columns: readonly Column[]; layout: Layout } = $props();

  let words = $state('');
  const found = $derived(words ? search(columns, words, ({ name }) => [name]) : columns);
  const isAll = $derived(layout.display.length === columns.length);
</script>

{#if columns.length > MOST_SHOWN}
  <input
    type="search"
    aria-label="Find a column"
    placeholder="Find one of {columns.length} columns"
    bind:value={words}
  />
{/if}
<div class="scroller">
  <table class="listing">
    <thead>
      <tr>
        <th>Column</th>
        {#if layout.type === 'RAW'}
          <th>
            <label class="tick">
              <input
                type="checkbox"
                aria-label="Display all columns"
                checked={isAll}
                indeterminate={!isAll && layout.display.length > 0}
                onchange={() => (layout.display = isAll ? [] : columns.map(({ name }) => name))}
              />
              Display
            </label>
          </th>
        {:else}
          <th>Dimension</th>
          <th>Measure</th>
        {/if}
        <th>Sort</th>
        <th>Partition</th>
        <th>Distribute</th>
      </tr>
    </thead>
    <tbody>
      {#each found.slice(0, MOST_SHOWN) as column (column.name)}<FieldRow {column} bind:layout />{/each}
    </tbody>
  </table>
</div>

<style>
  .scroller {
    overflow: auto;
  }
  thead th {
    position: sticky;
    top: 0;
    background: var(--surface);
  }
</style>
