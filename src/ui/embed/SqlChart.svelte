<script lang="ts">
  import Chart from '../charts/Chart.svelte';
  import type { ChartKind } from '../charts/spec';
  import { chartOf, suggest } from '../results/charting';
  import type { Whole } from '../results/whole';
  import { getAbortSignal } from 'svelte';

  const { whole, kind }: { whole: Whole; kind?: ChartKind } = $props();
  const drawing = $derived(chartOf(whole, suggest(whole.fields, kind), getAbortSignal()));
</script>

<div>
  {#await drawing then spec}
    <Chart {spec} />
  {:catch error}
    <p class="failure box" role="alert">{error.message}</p>
  {/await}
</div>

<style>
  div {
    display: grid;
    flex: 1 1 340px;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    min-height: 0;
    padding: 12px;
  }
</style>
