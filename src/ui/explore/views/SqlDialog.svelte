<script lang="ts">
  import Dialog from '../../controls/Dialog.svelte';

  const { sql, onsql, onclose }: { sql: string; onsql?: (sql: string) => void; onclose: () => void } = $props();
</script>

{#snippet open()}<button class="primary" onclick={() => onsql?.(sql)}>Open in the editor</button>{/snippet}

<Dialog title="The SQL of this view" wide actions={onsql && open} {onclose}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <pre role="group" aria-label="Queries" tabindex="0">{sql}</pre>
</Dialog>

<style>
  pre {
    max-height: 60dvh;
    overflow: auto;
    padding: 8px 10px;
    border-radius: var(--radius);
    background: var(--panel);
    font: 12px / 1.5 var(--mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
