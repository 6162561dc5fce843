<script lang="ts">
  import type { SampleFile } from '../data/samples';

  const { sample }: { sample: SampleFile } = $props();
</script>

<p class="detail">
  {sample.description}. Data:
  <a href={sample.creditUrl} target="_blank" rel="external noreferrer">{sample.credit}</a>, through vega-datasets.
</p>

<style>
  p {
    margin: 2px 0 6px;
  }
</style>
