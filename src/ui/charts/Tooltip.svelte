<!-- @component Marks a spot of a chart and tells its values. -->
<script lang="ts">
  import type { Picture, Spot } from './picture';
  import Swatch from './Swatch.svelte';

  const { picture, spot }: { picture: Picture; spot: Spot } = $props();
  const GAP = 10;

  const { left, right, top, bottom } = $derived(picture.boxOf(spot));
  const { heading, entries } = $derived(picture.describe(spot));
  const { frame } = $derived(picture);
  let width = $state(0);
  let height = $state(0);
  const x = $derived(
    right + GAP + width <= frame.right
      ? right + GAP
      : Math.max(0, (picture.scene.horizontal ? right : left) - GAP - width),
  );
  const y = $derived(
    Math.max(0, Math.min(picture.scene.horizontal ? bottom + 4 : top - height / 2, frame.bottom - height)),
  );
</script>

{#if picture.scene.kind.spans !== 'point'}
  <div
    class="box"
    style:inset="{top}px auto auto {left}px"
    style:width="{right - left}px"
    style:height="{bottom - top}px"
  ></div>
{:else}
  <div class="rule" style:inset="{frame.top}px auto auto {left}px" style:height="{frame.bottom - frame.top}px"></div>
  {#if !Number.isNaN(spot.y2)}<div
      class="dot"
      style:inset="{top}px auto auto {left}px"
      style:background={spot.color}
    ></div>{/if}
{/if}
<div class="tip" style:translate="{x}px {y}px" bind:offsetWidth={width} bind:offsetHeight={height}>
  {#if heading}<strong class="clipped">{heading}</strong>{/if}
  {#each entries as entry, index (index)}
    <span class="clipped label"><Swatch {entry} />{entry.label}</span> <span class="clipped">{entry.text}</span>
  {/each}
</div>

<style>
  div {
    position: absolute;
    pointer-events: none;
  }
  .box {
    outline: 1.5px solid var(--text);
  }
  .rule {
    border-left: 1px solid var(--edge);
  }
  .dot {
    width: 11px;
    height: 11px;
    border: 2px solid var(--surface);
    border-radius: 50%;
    translate: -5px -50%;
  }
  .tip {
    inset: 0 auto auto 0;
    z-index: 2;
    display: grid;
    grid-template-columns: auto auto;
    gap: 1px 14px;
    max-width: min(320px, 90%);
    padding: 6px 9px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    background: var(--surface);
    box-shadow: 0 3px 10px #0002;
    font-size: 12px;
    text-align: right;
  }
  strong {
    grid-column: 1 / -1;
    text-align: left;
  }
  .label {
    color: var(--muted);
    text-align: left;
  }
</style>
