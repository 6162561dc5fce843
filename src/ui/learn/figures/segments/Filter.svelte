<!-- @component A filter worked out on a segment's bitmaps, step by step as on paper. -->
<script lang="ts">
  import type { FilterInspection } from '../../../../client';
  import { colorOf } from '../../../charts/colors';
  import { formatCount } from '../../../figures';
  import Rows from '../../Rows.svelte';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';
  import { bits, extentOf, rowNumbers, rowsIn, ROWS_SHOWN } from './bitmaps';
  import Entry from './Entry.svelte';
  import Strip from './Strip.svelte';

  const NUMERIC = /^(\w*INT(EGER)?|FLOAT|DOUBLE|DECIMAL\(.*\))$/;

  const { workspace, options, sql }: FigureProps = $props();

  const drawing = new Drawing(
    () => workspace,
    (db, signal) => db.inspect.segment(options.table, { limit: ROWS_SHOWN, filter: sql, signal }),
  );

  const stepsOf = (filter: FilterInspection): FilterInspection[] => [...filter.terms.flatMap(stepsOf), filter];
  const letterOf = (step: number): string => (step < 26 ? String.fromCharCode(65 + step) : String(step + 1));
</script>

<Drawn {drawing}>
  {#snippet children(segment)}
    {const { filter, columns } = $derived(segment)}
    {#if filter}
      {const steps = $derived(stepsOf(filter))}
      {const kept = $derived(rowsIn(filter.bitmap))}
      <div>
        <Strip cells={rowNumbers(segment)}>Row</Strip>
        {#each steps as { kind, text, bitmap, terms, lookup }, step (step)}
          {const color = $derived(colorOf(steps.length - 1 - step))}
          {const entries = $derived(columns.find(({ name }) => name === lookup?.column)?.coding?.entries ?? [])}
          {#each entries.filter(({ code }) => lookup?.codes.includes(code)) as entry (entry.code)}
            <Strip {...bits(entry.bitmap ?? '', 'var(--edge)')}><Entry {entry} color="var(--edge)" /></Strip>
          {/each}
          <Strip {...bits(bitmap, color)} isResult>
            <b style:--color={color}>{letterOf(step)}</b>
            {#if kind === 'condition'}
              <span>
                <code>{text}</code>{#if !lookup}<span class="detail"> row by row</span>{/if}
              </span>
            {:else}
              <code>{terms.map((term) => letterOf(steps.indexOf(term))).join(` ${kind.toUpperCase()} `)}</code>
            {/if}
          </Strip>
        {/each}
      </div>
      <p role="status">
        <strong>The filter keeps {formatCount(kept.length, 'row')}.</strong>
        <span class="detail">{extentOf(segment)}</span>
      </p>
      {#if kept.length > 0}
        <Rows
          label="Rows that pass"
          columns={['Row', ...columns.map(({ name }) => name)]}
          numeric={[true, ...columns.map(({ type }) => NUMERIC.test(type))]}
          rows={kept.map((row) => [row, ...columns.map(({ values }) => values[row - 1])])}
        />
      {/if}
    {:else}
      <p class="empty">Write a condition, as after WHERE.</p>
    {/if}
  {/snippet}
</Drawn>

<style>
  b {
    flex: none;
    width: 20px;
    border-radius: 3px;
    background: color-mix(in srgb, var(--color) 28%, var(--surface));
    font-size: 11px;
    line-height: 20px;
    text-align: center;
  }
  code {
    font: 600 12px var(--mono);
  }
  .detail {
    font-weight: 400;
  }
</style>
