<!-- @component The nested table and the pivot. A name filters, and a number shows its rows. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { SvelteSet } from 'svelte/reactivity';
  import { formatAmount } from '../model/formats';
  import type { Place } from '../queries/cells';
  import { idOf, type Path } from '../queries/groups';
  import type { Split } from '../state/view';
  import { isAbsent } from '../state/wording';
  import Change from './Change.svelte';
  import type { Sheet } from './sheet';
  import { columnsOf, linesOf, moveFocus, partsOf } from './table';
  import TableHead from './TableHead.svelte';

  interface Props {
    sheet: Sheet;
    label: string;
    onfilter?: (place: Place) => void;
    onrows?: (place: Place) => void;
    onsort?: (sort: NonNullable<Split['sort']>) => void;
  }

  const { sheet, label, onfilter, onrows, onsort }: Props = $props();
  const [MOST_COLUMNS, CELLS_AT_ONCE] = [200, 1500];

  const folded = new SvelteSet<string>();
  let helpings = $state(1);

  const { levels, root, tiers } = $derived(sheet.answer.rows);
  const parts = $derived(partsOf(sheet));
  const allColumns = $derived(columnsOf(sheet.answer.columns.root));
  const columns = $derived(allColumns.length > MOST_COLUMNS ? [...allColumns.slice(0, MOST_COLUMNS), []] : allColumns);
  const lines = $derived(linesOf(root, folded));
  const shown = $derived(
    helpings * Math.max(15, Math.min(200, Math.floor(CELLS_AT_ONCE / columns.length / parts.length))),
  );
  const isPivot = $derived(allColumns.length > 1);

  const sizeOf = (row: Path): number => Math.abs(Number(sheet.amount({ row, column: [] }, sheet.figures[0]))) || 0;
  const greatest = $derived(
    tiers
      .slice(1)
      .flat()
      .reduce((most, { path }) => Math.max(most, sizeOf(path)), 0),
  );
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div class="scroller" role="group" aria-label="Table" tabindex={onrows ? undefined : 0} onkeydown={moveFocus}>
  <table aria-label={label} class={{ isPivot }}>
    <TableHead {sheet} {columns} {parts} {onsort} />
    <tbody>
      {#each lines.slice(0, shown) as { path: row, children } (idOf(row))}
        {const depth = $derived(row.length)}
        {const text = $derived(depth ? sheet.keyText(levels[depth - 1], row[depth - 1]) : 'Total')}
        <tr class={{ subtotal: depth < levels.length }} data-depth={depth}>
          <th scope="row" style:--share="{(depth > 0 && !isPivot && (100 * sizeOf(row)) / greatest) || 0}%">
            <div style:padding-left="{Math.max(0, depth - 1) * 16 + (depth > 1 && depth === levels.length ? 22 : 0)}px">
              {#if depth > 0 && depth < levels.length}
                {const id = $derived(idOf(row))}
                <button
                  class="quiet"
                  tabindex="-1"
                  aria-label="Within {text}"
                  aria-expanded={!folded.has(id)}
                  disabled={children.length === 0}
                  onclick={() => folded.delete(id) || folded.add(id)}
                >
                  {#if folded.has(id)}<ChevronRight size={12} />{:else}<ChevronDown size={12} />{/if}
                </button>
              {/if}
              {#if onfilter && depth > 0}
                <button
                  class="plain"
                  tabindex="-1"
                  title="Filter to {text}"
                  onclick={() => onfilter({ row, column: [] })}
                >
                  <span class={['clipped', { absent: isAbsent(row[depth - 1]) }]}>{text}</span>
                </button>
              {:else}
                <span class={['clipped', { absent: depth > 0 && isAbsent(row[depth - 1]) }]} title={text}>
                  {text}
                </span>
              {/if}
            </div>
          </th>
          {#each columns as column, across (across)}
            {const place = $derived({ row, column })}
            {const hasRows = $derived(!!sheet.answer.cell(row, column))}
            {#each parts as { figure, kind }, index (index)}
              <td class={[kind, { first: index === 0, sum: column.length < sheet.answer.columns.levels.length }]}>
                {#if kind === 'change'}
                  <Change {sheet} {place} {figure} />
                {:else if kind === 'share'}
                  {hasRows ? formatAmount(sheet.share(place, figure), 'percent') : ''}
                {:else if kind === 'amount' && onrows && hasRows}
                  <button
                    class="plain"
                    tabindex={depth || across || index ? -1 : 0}
                    title="Show the rows"
                    onclick={() => onrows(place)}
                  >
                    {formatAmount(sheet.amount(place, figure), figure.format)}
                  </button>
                {:else}
                  {formatAmount(hasRows || kind === 'earlier' ? sheet[kind](place, figure) : null, figure.format)}
                {/if}
              </td>
            {/each}
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
  {#if lines.length > shown}
    <button class="rest" onclick={() => helpings++}>Show more of the {formatAmount(lines.length - 1)} lines</button>
  {/if}
</div>
{#if columns.length < allColumns.length}
  <p class="detail">The first {MOST_COLUMNS} columns are shown. The CSV file has all of them.</p>
{/if}

<style>
  .scroller {
    --key-width: min(460px, 48cqw);
    min-height: 0;
    max-height: var(--table-height);
    overflow: auto;
    container-type: inline-size;
  }
  table {
    width: 100%;
    border-spacing: 0;
  }
  .isPivot {
    --key-width: min(280px, 40cqw);
  }
  th,
  td {
    height: 28px;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
    font-weight: inherit;
  }
  tr:hover > * {
    background-color: var(--panel);
  }
  .subtotal,
  .sum {
    font-weight: 600;
  }
  .sum,
  [data-depth='0'] > * {
    background: var(--panel);
  }
  th {
    position: sticky;
    z-index: 1;
    left: 0;
    padding: 0;
    background: linear-gradient(var(--accent-wash) 0 0) left / var(--share) calc(100% - 6px) no-repeat var(--surface);
  }
  table:not(.isPivot) th {
    width: 100%;
  }
  th div {
    display: flex;
    align-items: center;
    max-width: var(--key-width);
  }
  th div > span {
    padding: 0 8px;
  }
  th button.plain {
    width: auto;
  }
  th button.quiet {
    flex: none;
    width: 24px;
    margin-right: -2px;
    outline-offset: -2px;
  }
  td {
    padding: 0 8px;
    text-align: right;
    white-space: nowrap;
  }
  td:has(button) {
    padding: 0;
  }
  td button.plain {
    justify-content: end;
    min-width: min(72px, 16cqw);
    padding-left: 16px;
    border-radius: 0;
  }
  .share,
  .earlier {
    color: var(--muted);
  }
  .isPivot .first {
    border-left: 1px solid var(--line);
  }
  .rest {
    position: sticky;
    left: 0;
    margin: 8px 0;
  }
</style>
