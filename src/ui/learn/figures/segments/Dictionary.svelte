<!-- @component One column of a segment: its codes, and the bitmap of each. -->
<script lang="ts">
  import type { ColumnInspection } from '../../../../client';
  import { colorOf } from '../../../charts/colors';
  import { formatCount } from '../../../figures';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';
  import { bits, extentOf, rowNumbers, ROWS_SHOWN } from './bitmaps';
  import Entry from './Entry.svelte';
  import Strip from './Strip.svelte';

  const UNCODED = {
    plain: 'These numbers are stored as they are, with no codes and so no bitmaps.',
    text: 'Too many of these values differ for a dictionary to pay, so the text is stored as it is.',
    nested: 'A nested column is stored as a stripe for each of its fields.',
  };

  const { workspace, options }: FigureProps = $props();

  let chosen = $derived(options.column);
  const drawing = new Drawing(
    () => workspace,
    (db, signal) => db.inspect.segment(options.table, { limit: ROWS_SHOWN, signal }),
  );

  function summaryOf({ encoding, coding }: ColumnInspection): string {
    if (!coding) return UNCODED[encoding as keyof typeof UNCODED];
    const each = `Each row takes ${formatCount(coding.width, 'byte')}.`;
    if (encoding === 'dictionary') return `A sorted dictionary of ${formatCount(coding.codeCount, 'value')}. ${each}`;
    const isIndexed = coding.entries.every(({ bitmap }) => bitmap);
    return `No dictionary is needed: a code counts up from the least value. ${each} ${isIndexed ? '' : 'There are too many possible codes for bitmaps.'}`;
  }
</script>

<Drawn {drawing}>
  {#snippet children(segment)}
    {const column = $derived(segment.columns.find(({ name }) => name === chosen) ?? segment.columns[0])}
    <div class="controls" role="group" aria-label="Column">
      {#each segment.columns as { name } (name)}
        <button aria-pressed={name === column.name} onclick={() => (chosen = name)}>{name}</button>
      {/each}
    </div>
    <p role="status">{summaryOf(column)} <span class="detail">{extentOf(segment)}</span></p>
    {#if column.coding}
      {const { codes, entries } = $derived(column.coding)}
      {const colorAt = $derived((row: number) => colorOf(entries.findIndex(({ code }) => code === codes[row])))}
      <div>
        <Strip cells={rowNumbers(segment)}>Row</Strip>
        {#if entries.every(({ bitmap }) => bitmap)}
          <Strip cells={codes} {colorAt} description="Codes: {codes.join(', ')}"><strong>Stored codes</strong></Strip>
        {/if}
        <p class="caption">Codes, values and bitmaps</p>
        {#each entries as entry, place (entry.code)}
          <Strip {...bits(entry.bitmap ?? '', colorOf(place))}><Entry {entry} color={colorOf(place)} /></Strip>
        {/each}
      </div>
    {/if}
  {/snippet}
</Drawn>

<style>
  [aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
  .caption {
    margin: 14px 0 4px;
  }
</style>
