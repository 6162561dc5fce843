<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';

  const { origin, onagree, onclose }: { origin: string; onagree: () => void; onclose: () => void } = $props();

  /** A sandbox may forbid forms, so this does not wait for one to be submitted. */
  function agree(): void {
    onagree();
    onclose();
  }
</script>

<Dialog title="Contact {new URL(origin).host}?" {onclose}>
  <p>
    This workspace wants to read from <strong>{origin}</strong>, which will see your IP address and what is asked of it.
  </p>
  {#snippet actions()}<button type="button" class="primary" onclick={agree}>Allow</button>{/snippet}
</Dialog>
