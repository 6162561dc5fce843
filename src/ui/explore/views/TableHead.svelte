<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import type { Path } from '../queries/groups';
  import type { Split } from '../state/view';
  import { isAbsent } from '../state/wording';
  import type { Sheet } from './sheet';
  import { headingsAt, type Part } from './table';

  interface Props {
    sheet: Sheet;
    columns: readonly Path[];
    parts: readonly Part[];
    onsort?: (sort: NonNullable<Split['sort']>) => void;
  }

  const { sheet, columns, parts, onsort }: Props = $props();
  const { levels } = $derived(sheet.answer.columns);
  const rowLevels = $derived(sheet.answer.rows.levels);
  const { by, descending } = $derived(rowLevels[0].ranking);
  const rowLabel = $derived(rowLevels.map((level) => sheet.labelOf(level)).join(' › '));
</script>

{#snippet sortable(label: string, measure: string | undefined, isKey = false)}
  {const isSorted = $derived(by?.name === measure)}
  {const Arrow = $derived(descending ? ArrowDown : ArrowUp)}
  <th scope="col" class={{ key: isKey }} aria-sort={isSorted ? (descending ? 'descending' : 'ascending') : undefined}>
    {#if onsort}
      <button class="plain" onclick={() => onsort({ measure, descending: isSorted ? !descending : !isKey })}>
        <span class="clipped">{label}</span>
        {#if isSorted}<Arrow size={12} />{/if}
      </button>
    {:else}<span class="clipped">{label}</span>{/if}
  </th>
{/snippet}

<thead>
  {#each levels as level, depth (depth)}
    <tr>
      <th scope="row" class="key across"><span class="clipped">{sheet.labelOf(level)}</span></th>
      {#each headingsAt(columns, depth) as { path, isTotal, columns: count }, index (index)}
        {const text = $derived(isTotal ? 'Total' : sheet.keyText(level, path[depth]))}
        <th scope="colgroup" class="group" colspan={count * parts.length} rowspan={isTotal ? levels.length - depth : 1}>
          <span class={['clipped', { absent: !isTotal && isAbsent(path[depth]) }]} title={text}>{text}</span>
        </th>
      {/each}
    </tr>
  {/each}
  <tr>
    {@render sortable(rowLabel, undefined, true)}
    {#each columns as column, index (index)}
      {#each parts as { figure, kind, label }, index (index)}
        {#if kind === 'amount' && column.length === 0}
          {@render sortable(label, figure.name)}
        {:else}
          <th scope="col"><span class="clipped">{label}</span></th>
        {/if}
      {/each}
    {/each}
  </tr>
</thead>

<style>
  thead {
    position: sticky;
    z-index: 2;
    top: 0;
  }
  th {
    height: 28px;
    padding: 0;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
    color: var(--muted);
    font-size: 12px;
    font-weight: 500;
    text-align: right;
  }
  th > span {
    display: block;
    padding: 0 8px;
  }
  th button.plain {
    justify-content: end;
    gap: 3px;
  }
  .key {
    position: sticky;
    z-index: 1;
    left: 0;
  }
  .key:not(.across) {
    text-align: left;
  }
  .key button.plain {
    justify-content: start;
    max-width: var(--key-width);
  }
  .group {
    border-left: 1px solid var(--line);
    color: var(--text);
    font-weight: 600;
    vertical-align: top;
  }
  .group > span {
    max-width: 200px;
    margin-left: auto;
    line-height: 27px;
  }
</style>
