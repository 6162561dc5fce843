<!-- @component Events, and the rows that are stored of them at a granularity. -->
<script lang="ts">
  import { isNumeric } from '../../../../core/types';
  import { formatCount } from '../../../figures';
  import { namesIn } from '../../format/lesson';
  import Rows from '../../Rows.svelte';
  import { textsOf } from '../../result';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';
  import Funnel from './Funnel.svelte';
  import { GRAINS, type Grain } from './grains';
  import { rollUp } from './rollup';

  const grains = Object.keys(GRAINS) as Grain[];

  const { workspace, options }: FigureProps = $props();
  const id = $props.id();

  let stop = $derived(grains.indexOf(options.by as Grain));
  let leftOut = $derived(namesIn(options.without));
  const grain = $derived(grains[stop]);

  const drawing = new Drawing(
    () => workspace,
    (db, signal) => rollUp(db, { table: options.table, into: `rollup_${id}`, grain, leftOut }, signal),
  );

  function toggle(name: string): void {
    leftOut = leftOut.includes(name) ? leftOut.filter((other) => other !== name) : [...leftOut, name];
  }
</script>

<div class="controls">
  <label class="slider">
    Granularity
    <input type="range" min="0" max={grains.length - 1} aria-valuetext={GRAINS[grain]} bind:value={stop} />
    <strong aria-hidden="true">{GRAINS[grain]}</strong>
  </label>
  <div class="controls" role="group" aria-label="Dimensions to keep">
    Keep
    {#each drawing.value?.dimensions ?? [] as name (name)}
      <label class="tick">
        <input type="checkbox" checked={!leftOut.includes(name)} onchange={() => toggle(name)} />{name}
      </label>
    {/each}
  </div>
</div>

<Drawn {drawing}>
  {#snippet children({ eventCount, rowCount, stored, events })}
    <p role="status">
      <strong>{formatCount(eventCount, 'event')} in {formatCount(rowCount, 'row')}</strong>
      {#if rowCount > 0}<span class="badge good">{(eventCount / rowCount).toFixed(1)} to a row</span>{/if}
      {#if events.length < eventCount}<span class="detail">The first {events.length} are drawn.</span>{/if}
    </p>
    {#if events.length > 0}<Funnel {events} />{/if}
    <Rows
      label="Stored rows"
      columns={stored.fields.map(({ name }) => name)}
      numeric={stored.fields.map(({ type }) => isNumeric(type))}
      rows={stored.rows.map((row) => textsOf(stored, row))}
    />
  {/snippet}
</Drawn>

<style>
  .slider strong {
    min-width: 76px;
  }
  .badge {
    margin-left: 6px;
  }
</style>
