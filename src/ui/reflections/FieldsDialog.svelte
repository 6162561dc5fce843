<script lang="ts">
  import { GRAINS } from '../../core/reflection-fields';
  import Dialog from '../controls/Dialog.svelte';
  import type { Layout } from './layout';
  import { isComplete, type Place, type Slot } from './slot.svelte';
  import { isTemporal, measureKinds } from './columns';

  let { slot, place, layout = $bindable() }: { slot: Slot; place: Place; layout: Layout } = $props();

  const raw = $derived(layout.type === 'RAW');

  /** The list without `present` if that is in it, and otherwise with `absent`. */
  const toggled = <T,>(list: T[], present: T | undefined, absent: T): T[] =>
    present === undefined ? [...list, absent] : list.filter((item) => item !== present);
</script>

{#snippet check(label: string, checked: boolean, onchange: () => void, disabled = false)}
  <input type="checkbox" aria-label={label} {checked} {onchange} {disabled} />
{/snippet}

<Dialog title="Fields of {place.name}" onclose={() => (slot.editing = undefined)}>
  <p class="detail">
    {raw
      ? 'A raw reflection is a copy of some columns. Queries that filter on the first sorted column read only the rows that they need.'
      : 'An aggregation reflection stores totals of its measures. It answers queries that group and filter by its dimensions.'}
  </p>
  <div class="scroller">
    <table>
      <thead class="caption">
        <tr><th>Column</th><th>{raw ? 'Display' : 'Dimension'}</th><th>{raw ? 'Sort' : 'Measure'}</th></tr>
      </thead>
      <tbody>
        {#each place.dataset.columns as column, index (index)}
          {const { name } = $derived(column)}
          <tr>
            <th scope="row">{name} <span class="detail">{column.type}</span></th>
            {#if raw}
              {const shown = $derived(layout.display.find((other) => other === name))}
              {const sorted = $derived(layout.sortBy.find((other) => other === name))}
              <td>
                {@render check(
                  `Display ${name}`,
                  !!shown,
                  () => (layout.display = toggled(layout.display, shown, name)),
                )}
              </td>
              <td>
                {@render check(
                  `Sort by ${name}`,
                  !!shown && !!sorted,
                  () => (layout.sortBy = toggled(layout.sortBy, sorted, name)),
                  !shown,
                )}
                {#if shown && sorted && layout.sortBy.length > 1}<span class="detail">
                    {layout.sortBy.indexOf(name) + 1}
                  </span>{/if}
              </td>
            {:else}
              {const dimension = $derived(layout.dimensions.find((other) => other.column === name))}
              {const measure = $derived(layout.measures.find((other) => other.column === name))}
              <td>
                {@render check(
                  `Dimension ${name}`,
                  !!dimension,
                  () =>
                    (layout.dimensions = toggled(layout.dimensions, dimension, {
                      column: name,
                      grain: isTemporal(column) ? 'day' : undefined,
                    })),
                )}
                {#if dimension && isTemporal(column)}
                  <select
                    aria-label="Grain of {name}"
                    bind:value={() => dimension.grain ?? '', (grain) => (dimension.grain = grain || undefined)}
                  >
                    <option value="">exact</option>
                    {#each GRAINS as grain (grain)}<option value={grain}>by {grain}</option>{/each}
                  </select>
                {/if}
              </td>
              <td>
                {@render check(
                  `Measure ${name}`,
                  !!measure,
                  () =>
                    (layout.measures = toggled(layout.measures, measure, {
                      column: name,
                      kinds: measureKinds(column),
                    })),
                )}
                {#if measure}<span class="detail">{measure.kinds.join(', ')}</span>{/if}
              </td>
            {/if}
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  {#snippet actions()}
    {#if place.reflection}<button type="button" onclick={() => slot.remove()}>Remove</button>{/if}
    <button class="primary" disabled={!isComplete(layout)} onclick={() => slot.save(layout)}>Save and build</button>
  {/snippet}
</Dialog>

<style>
  .scroller {
    overflow: auto;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }
  th,
  td {
    height: 32px;
    padding: 0 4px;
    border-bottom: 1px solid var(--line);
    text-align: left;
  }
  thead th {
    position: sticky;
    top: 0;
    background: var(--surface);
    font-weight: inherit;
  }
  tbody th {
    font-weight: normal;
    overflow-wrap: anywhere;
  }
  input,
  select {
    min-height: 24px;
    padding: 0 2px;
    vertical-align: middle;
  }
</style>
