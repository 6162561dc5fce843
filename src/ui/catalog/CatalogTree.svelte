<script lang="ts">
  import FolderPlus from '@lucide/svelte/icons/folder-plus';
  import { stepFocus } from '../controls/focus';
  import Lazy from '../controls/Lazy.svelte';
  import { getWorkbench } from '../workbench.svelte';

  const { catalog, dialogs } = getWorkbench();

  let search = $state('');

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const isTyping = event.target instanceof HTMLInputElement && !event.key.startsWith('Arrow');
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('[type=search], [data-row]')];
    if (!isTyping)
      stepFocus(
        event,
        stops.filter((stop) => stop.offsetParent),
      );
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<section aria-label="Catalog" {onkeydown}>
  <header>
    <input
      type="search"
      aria-label="Search the catalog"
      placeholder="Search names, columns and tags"
      bind:value={search}
    />
    <button
      class="quiet"
      aria-label="New space"
      title="New space"
      onclick={() => dialogs.show(() => import('./NewFolderDialog.svelte'), {})}
    >
      <FolderPlus size={15} />
    </button>
  </header>
  <div>
    {#if catalog.error}<p class="failure" role="alert">{catalog.error}</p>{/if}
    {#if catalog.loaded}
      <Lazy load={() => import('./TreeContents.svelte')} words={search} />
    {:else if !catalog.error}
      <p class="detail">Starting…</p>
    {/if}
  </div>
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  header {
    display: flex;
    gap: 4px;
    padding: 10px 6px 4px 12px;
  }
  input {
    flex: 1;
    min-width: 0;
  }
  div {
    overflow: auto;
    padding: 4px 6px 6px;
  }
  p {
    padding: 6px;
  }
</style>
