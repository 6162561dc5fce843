<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Link from '@lucide/svelte/icons/link';

  const { href }: { href: string } = $props();
  let copied = $state<string>();

  /** Where the clipboard is denied, the tick does not come, and the address bar has the same link. */
  const copy = (): unknown =>
    navigator.clipboard.writeText(new URL(href, document.baseURI).href).then(
      () => (copied = href),
      () => (copied = undefined),
    );
</script>

{#if isSecureContext}
  {const label = $derived(copied === href ? 'Link copied' : 'Copy link')}
  <button class="quiet" aria-label={label} title={label} onclick={copy}>
    {#if copied === href}<Check size={15} />{:else}<Link size={15} />{/if}
  </button>
{/if}
