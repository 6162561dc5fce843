<script lang="ts">
  import type { Dialogs } from '../dialogs.svelte';
  import Dialog from './Dialog.svelte';

  const { dialogs }: { dialogs: Dialogs } = $props();
</script>

{#each dialogs.open as dialog (dialog)}
  {#await dialog.loading then { default: Loaded }}
    <Loaded {...dialog.props} />
  {:catch}
    <Dialog title="This could not be loaded" {...dialog.props}>
      <p>Check the connection, and reload the page.</p>
    </Dialog>
  {/await}
{/each}
