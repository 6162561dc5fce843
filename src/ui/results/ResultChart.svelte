<script lang="ts">
  import ImageDown from '@lucide/svelte/icons/image-down';
  import { untrack } from 'svelte';
  import { Activity } from '../activity.svelte';
  import Chart from '../charts/Chart.svelte';
  import { KINDS } from '../charts/kinds';
  import type { ChartKind, ChartSpec } from '../charts/spec';
  import Menu from '../controls/Menu.svelte';
  import Progress from '../controls/Progress.svelte';
  import { AGGREGATES, chartOf, columnsForX, columnsOf, suggest, type Choices } from './charting';
  import type { Whole } from './whole';

  let { whole, name, choices = $bindable() }: { whole: Whole; name: string; choices: Choices } = $props();
  const { fields } = $derived(whole);
  const { kind } = $derived(choices);
  const numbers = $derived(columnsOf(fields, 'number'));
  const activity = new Activity();

  let spec = $state.raw<ChartSpec>();
  let chart = $state<Chart>();
  $effect(() => {
    const asked = [whole, choices] as const;
    untrack(() =>
      activity.run(async ({ signal }) => {
        const made = await chartOf(...asked, signal);
        if (!signal.aborted) spec = made;
      }),
    );
    return () => activity.cancel();
  });

  const canDraw = (other: ChartKind): boolean =>
    (other === 'scatter' ? numbers : columnsForX(other, fields)).length > 0;
  const saving = (['png', 'svg'] as const).map((format) => ({
    label: format.toUpperCase(),
    run: () => chart?.save(format, name),
  }));
</script>

{#snippet column(label: string, part: 'x' | 'y' | 'series', columns: readonly number[], none?: string)}
  <label>
    {label}
    <select
      bind:value={
        () => choices[part] ?? -1, (chosen) => (choices = { ...choices, [part]: chosen < 0 ? undefined : chosen })
      }
    >
      {#if none}<option value={-1}>{none}</option>{/if}
      {#each columns as value (value)}<option {value}>{fields[value].name}</option>{/each}
    </select>
  </label>
{/snippet}

<div class="chart">
  <div class="choices">
    <select aria-label="Kind of chart" bind:value={() => kind, (other) => (choices = suggest(fields, other))}>
      {#each Object.entries(KINDS) as [value, { label }] (value)}
        <option {value} disabled={!canDraw(value as ChartKind)}>{label}</option>
      {/each}
    </select>
    {@render column('Across', 'x', columnsForX(kind, fields))}
    {#if kind === 'heatmap'}{@render column('Down', 'series', [...fields.keys()])}{/if}
    {@render column('Value', 'y', numbers, kind === 'scatter' ? undefined : 'Count of rows')}
    {#if choices.y !== undefined && kind !== 'scatter'}
      <select
        aria-label="Aggregate"
        bind:value={() => choices.aggregate, (aggregate) => (choices = { ...choices, aggregate })}
      >
        {#each Object.entries(AGGREGATES) as [value, label] (value)}<option {value}>{label}</option>{/each}
      </select>
    {/if}
    {#if kind !== 'heatmap'}{@render column('Color', 'series', [...fields.keys()], 'None')}{/if}
    <span><Menu label="Save the picture" items={saving}><ImageDown size={14} />Picture</Menu></span>
  </div>
  <div class="picture" aria-busy={activity.running}>
    {#if activity.failure}
      <p class="failure box" role="alert">{activity.failure}</p>
    {:else if spec}
      <Chart {spec} grows bind:this={chart} />
    {/if}
    {#if activity.running}<div class="waiting"><Progress {activity} label="Drawing" /></div>{/if}
  </div>
</div>

<style>
  .chart {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 12px;
    min-width: 0;
    overflow: auto;
    padding: 10px 12px 12px;
  }
  .choices,
  label {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .choices {
    flex-wrap: wrap;
    column-gap: 12px;
  }
  label {
    color: var(--muted);
  }
  select {
    max-width: 150px;
    padding: 0 4px;
    color: var(--text);
  }
  span {
    margin-left: auto;
  }
  .picture {
    position: relative;
    flex: 1 0 200px;
    min-height: 0;
  }
  .waiting {
    position: absolute;
    inset: 0 0 auto auto;
    width: 240px;
  }
</style>
