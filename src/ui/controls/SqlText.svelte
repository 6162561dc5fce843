<script lang="ts">
  const { sql, label, maxHeight = '220px' }: { sql: string; label: string; maxHeight?: string } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls.) -->
<pre role="group" aria-label={label} tabindex="0" style:max-height={maxHeight}>{sql.trim()}</pre>

<style>
  pre {
    overflow: auto;
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
    font: 12px / 1.5 var(--mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
