<script lang="ts">
  import Dialog from '../../controls/Dialog.svelte';

  const { sql, onsql, onclose }: { sql: string; onsql?: (sql: string) => void; onclose: () => void } = $props();
</script>

{#snippet open()}<button class="primary" onclick={() => onsql?.(sql)}>Open in the editor</button>{/snippet}

<Dialog title="The SQL of this view" wide actions={onsql && open} {onclose}>
  <textarea class="code" aria-label="Queries" readonly rows={Math.min(24, sql.split('\n').length + 2)} value={sql}
  ></textarea>
</Dialog>
