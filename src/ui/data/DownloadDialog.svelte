<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';
  import { formatBytes } from '../figures';

  const { bytes, onagree, onclose }: { bytes: number; onagree: () => void; onclose: () => void } = $props();
</script>

<Dialog title="Download about {formatBytes(bytes)}?" {onclose}>
  <p>That much has to be fetched to go on. A query needs less with fewer columns, a filter or a LIMIT.</p>
  {#snippet actions()}<button class="primary" onclick={onagree}>Download</button>{/snippet}
</Dialog>
