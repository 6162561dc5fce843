<!-- @component What to do next with a view that has no splits. -->
<script lang="ts">
  import type { Dimension } from './model/fields';

  const { offered, onchoose }: { offered: readonly Dimension[]; onchoose: (dimension: Dimension) => void } = $props();
</script>

<div>
  <p class="detail">Drag a dimension here, or split by</p>
  {#each offered.filter(({ hidden }) => !hidden).slice(0, 4) as dimension (dimension.name)}
    <button onclick={() => onchoose(dimension)}><span class="clipped">{dimension.label}</span></button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: 6px;
    margin-bottom: auto;
  }
  p {
    width: 100%;
    text-align: center;
  }
  button {
    max-width: 200px;
  }
</style>
