<script lang="ts" generics="Props extends object">
  import { untrack, type Component } from 'svelte';

  const { load, ...props }: { load: () => Promise<{ default: Component<Props> }> } & NoInfer<Props> = $props();
  const loading = untrack(() => load());
</script>

<!-- Shows a component whose code is downloaded when it is first needed. -->
{#await loading then { default: Loaded }}
  <Loaded {...props as Props} />
{:catch}
  <p class="empty" role="alert">This could not be loaded. Check the connection, and reload the page.</p>
{/await}
