<!-- @component A figure's picture, once there is one, and what went wrong with the latest. -->
<script lang="ts" generics="Value">
  import type { Snippet } from 'svelte';
  import { getPlace, type Drawing } from './figure.svelte';

  const { drawing, children }: { drawing: Drawing<Value>; children: Snippet<[Value]> } = $props();
  const place = getPlace();
</script>

<div class="drawn" aria-busy={drawing.isReading}>
  {#if drawing.error}<p class="failure box" role="alert">{place(drawing.error)}</p>{/if}
  {#if drawing.value !== undefined}
    {#if drawing.error}<p class="detail">This picture is from before that.</p>{/if}
    {@render children(drawing.value)}
  {:else if !drawing.error}
    <p class="empty">Drawing…</p>
  {/if}
</div>

<style>
  .drawn {
    display: flex;
    flex-direction: column;
    gap: 12px;
    min-width: 0;
  }
</style>
