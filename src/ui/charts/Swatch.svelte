<script lang="ts">
  import type { Entry } from './picture';

  const { entry }: { entry: Entry } = $props();
</script>

{#if entry.color}<span class={entry.look} style:color={entry.color}></span>{/if}

<style>
  span {
    display: inline-block;
    flex: none;
    width: 9px;
    height: 9px;
    margin-right: 5px;
    border-radius: 2px;
    background: currentColor;
  }
  .dashed {
    width: 14px;
    height: 0;
    border-top: 2px dashed;
    border-radius: 0;
    background: none;
    vertical-align: middle;
  }
  .ramp {
    width: 60px;
    background: linear-gradient(to right, color-mix(in srgb, currentColor 10%, transparent), currentColor);
  }
</style>
