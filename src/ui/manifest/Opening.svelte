<!-- @component The page while a manifest or a link is opened, and if it cannot be. -->
<script lang="ts">
  import OpenDialogs from '../controls/OpenDialogs.svelte';
  import type { Dialogs } from '../dialogs.svelte';

  const { opening, dialogs }: { opening: Promise<unknown>; dialogs: Dialogs } = $props();
</script>

<main class="page">
  {#await opening}
    <p class="empty" role="status">Opening the workspace…</p>
  {:catch error}
    <h1 class="title">This workspace cannot be opened</h1>
    <p class="failure box" role="alert">{error.message}</p>
    <p>Nothing of yours has changed. <a href={location.pathname}>Go to your own workspace</a></p>
  {/await}
</main>
<OpenDialogs {dialogs} />
