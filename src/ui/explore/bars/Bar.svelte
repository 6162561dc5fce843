<!-- @component One of the rows of chips above a view. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { DropZone } from './drag.svelte';

  const { label, zone, children }: { label: string; zone: DropZone; children: Snippet } = $props();
</script>

<div role="group" aria-label={label} class={['bar', zone.classes]} {...zone.attributes}>
  <span class="caption" aria-hidden="true">{label}</span>
  <div class="chips">{@render children()}</div>
</div>

<style>
  .bar {
    display: flex;
    align-items: baseline;
    gap: 8px;
    padding: 4px 16px;
    border-bottom: 1px solid var(--line);
  }
  .caption {
    flex: none;
    align-self: start;
    width: 64px;
    line-height: 28px;
  }
  .chips {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 6px;
    min-width: 0;
    min-height: 28px;
  }
  @media (pointer: coarse) {
    .caption {
      line-height: 36px;
    }
  }
  @media (max-width: 560px) {
    .bar {
      padding-inline: 12px;
    }
  }
</style>
