<!-- @component A dictionary's entry: a code, and the value that it stands for. -->
<script lang="ts">
  import type { CodeEntry } from '../../../../client';

  const { entry, color }: { entry: CodeEntry; color: string } = $props();
</script>

<code style:--color={color}>{entry.code}</code>
{#if entry.value === null}<em>NULL</em>{:else}<span class="clipped">{entry.value}</span>{/if}

<style>
  code {
    flex: none;
    min-width: 20px;
    padding: 0 4px;
    border-radius: 9px;
    background: color-mix(in srgb, var(--color) 28%, var(--surface));
    color: var(--text);
    font: 600 11px / 18px var(--mono);
    text-align: center;
  }
  em {
    color: var(--muted);
  }
</style>
