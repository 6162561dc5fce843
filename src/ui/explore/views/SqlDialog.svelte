<script lang="ts">
  import Dialog from '../../controls/Dialog.svelte';
  import SqlText from '../../controls/SqlText.svelte';

  const { sql, onsql, onclose }: { sql: string; onsql?: (sql: string) => void; onclose: () => void } = $props();
</script>

{#snippet open()}<button class="primary" onclick={() => onsql?.(sql)}>Open in the editor</button>{/snippet}

<Dialog title="The SQL of this view" wide actions={onsql && open} {onclose}>
  <SqlText {sql} label="Queries" maxHeight="60dvh" />
</Dialog>
