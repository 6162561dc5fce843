<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';

  interface Props {
    place: string;
    /** The host that sends a request on to one that has no name yet. */
    redirectedBy?: string;
    onagree: () => void;
    onclose: () => void;
  }

  const { place, redirectedBy, onagree, onclose }: Props = $props();
  const { host, origin, pathname } = $derived(new URL(redirectedBy ?? place));
  const offer = $derived(
    origin === location.origin && pathname !== '/' && (pathname.startsWith('/trino/') ? 'Trino' : 'folder'),
  );

  /** A sandbox may forbid forms, so this does not wait for one to be submitted. */
  function agree(): void {
    onagree();
    onclose();
  }
</script>

<Dialog
  title={redirectedBy ? `Follow ${host} to another host?` : offer ? `Open your ${offer} to it?` : `Contact ${host}?`}
  {onclose}
>
  <p>
    {#if redirectedBy}
      <strong>{origin}</strong> sends this workspace on to another host, which the browser does not name beforehand. That
      host will see your IP address and what is asked of it.
    {:else if offer}
      A link or a manifest made this workspace, and it wants to read <strong>
        the {offer} that you started Lochan with
      </strong>. It could send what it reads to any host that you allow.
    {:else}
      This workspace wants to read from <strong>{origin}</strong>, which will see your IP address and what is asked of
      it.
    {/if}
  </p>
  {#snippet actions()}<button type="button" class="primary" onclick={agree}>Allow</button>{/snippet}
</Dialog>
