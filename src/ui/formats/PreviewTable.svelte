<script lang="ts">
  import type { Preview } from '../../client';
  import { valueIn } from '../../core/arrow-cells';
  import { formatValue } from '../../core/format';
  import { isNumeric, typeName } from '../../core/types';
  import { TYPES } from './choices';
  import type { Settings } from './preview.svelte';

  let { preview, types = $bindable() }: { preview: Preview; types: Settings['types'] } = $props();

  const MOST_COLUMNS = 200;
  const MOST_DRAWN = 200;

  const columns = $derived(preview.columns.slice(0, MOST_COLUMNS));
  const rows = $derived.by(() => {
    const vectors = columns.map((_, column) => ({
      data: preview.rows.batches.map(({ data }) => data.children[column]),
    }));
    return Array.from({ length: preview.rows.numRows }, (_, row) =>
      columns.map(({ type }, column) => {
        const value = valueIn(vectors[column], row, type);
        return value === null ? null : formatValue(value, type, 'UTC').slice(0, MOST_DRAWN);
      }),
    );
  });

  const chosen = $derived(new Map(Object.entries(types ?? {})));
  function choose(name: string, type: string): void {
    const entries = [...chosen].filter(([other]) => other !== name).concat(type ? [[name, type]] : []);
    types = entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
</script>

<div>
  <table aria-label="Preview">
    <thead>
      <tr>
        {#each columns as { name, type }, index (index)}
          {const own = $derived(chosen.get(name))}
          <th class={{ numeric: isNumeric(type) }} aria-label={name}>
            <p class="clipped" title={name}>{name}</p>
            <select
              class={{ own }}
              aria-label="Type of {name}"
              bind:value={() => own ?? '', (text) => choose(name, text)}
            >
              <option value="">{own ? 'Detect' : typeName(type)}</option>
              {#each new Set([...TYPES, own ?? TYPES[0]]) as text (text)}<option>{text}</option>{/each}
            </select>
          </th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as cells, row (row)}
        <tr>
          {#each cells as text, index (index)}
            <td class={['clipped', { numeric: isNumeric(columns[index].type), null: text === null }]}>
              {text ?? 'NULL'}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
{#if preview.columns.length > MOST_COLUMNS}
  <p class="detail">These are the first {MOST_COLUMNS} of {preview.columns.length.toLocaleString('en')} columns.</p>
{/if}

<style>
  div {
    max-height: 260px;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  table {
    border-spacing: 0;
  }
  th,
  td {
    max-width: 240px;
    padding: 2px 10px;
    border-right: 1px solid var(--line);
    border-bottom: 1px solid var(--line);
    text-align: left;
  }
  th {
    position: sticky;
    top: 0;
    background: var(--panel);
    font-weight: 600;
  }
  select {
    max-width: 100%;
    min-height: 24px;
    padding: 0;
    border: 0;
    background: var(--panel);
    color: var(--muted);
    font-size: 11px;
    font-weight: 400;
    field-sizing: content;
  }
  .own {
    color: var(--accent);
    font-weight: 600;
  }
  .numeric {
    text-align: right;
  }
  .null {
    color: var(--muted);
    font-style: italic;
  }
</style>
