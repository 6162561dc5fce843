<script lang="ts">
  import { formatCount } from '../figures';
  import type { Mistake } from './format/lesson';

  const { mistakes, text }: { mistakes: readonly Mistake[]; text: string } = $props();
  const MOST_SHOWN = 20;
  const lines = $derived(text.split(/\r\n?|\n/));
</script>

<div role="alert">
  <p><strong>This lesson's file has {formatCount(mistakes.length, 'mistake')}.</strong></p>
  {#each mistakes.slice(0, MOST_SHOWN) as { line, message }, index (index)}
    <p class="failure"><strong>Line {line}:</strong> {message}</p>
    {#if lines[line - 1]?.trim()}<code class="clipped">{lines[line - 1].slice(0, 200)}</code>{/if}
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-direction: column;
    gap: 8px;
    padding: 14px;
    border-radius: 10px;
    background: var(--danger-wash);
  }
  code {
    padding: 6px 10px;
    border-radius: var(--radius);
    background: var(--surface);
  }
</style>
