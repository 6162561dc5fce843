<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import OpenDialogs from './controls/OpenDialogs.svelte';
  import DropTarget from './data/DropTarget.svelte';
  import { link } from './router.svelte';
  import { SCREENS } from './screens';
  import Header from './shell/Header.svelte';
  import { setWorkbench, type Workbench } from './workbench.svelte';

  const { workbench }: { workbench: Workbench } = $props();
  // svelte-ignore state_referenced_locally
  const { catalog, commands, dialogs, router } = setWorkbench(workbench);

  const screen = $derived(SCREENS.find(({ id }) => id === (router.route.screen || 'query')));
  const place = $derived(link([router.route.screen, ...router.route.parts]));

  $effect.pre(() => workbench.followRoute());

  /** Another page starts at its top, and takes the focus if what had it is gone. */
  function arrive(main: HTMLElement): void {
    void place;
    main.scrollTop = 0;
    if (document.activeElement === document.body) main.focus();
  }
</script>

<svelte:head><title>{screen?.label ?? 'Not found'} · Lochan</title></svelte:head>
<!-- Another tab may have changed the workspace. -->
<svelte:window
  onfocus={() => catalog.refresh()}
  onkeydown={(event) => dialogs.open.length === 0 && commands.press(event)}
/>

<div class="app">
  <Header screen={screen?.id ?? ''} />
  {#if workbench.guest !== undefined}
    <p class="notice" role="status">
      <span>
        <strong>{workbench.guest || 'A shared workspace'}</strong> is kept apart from
        <a href={location.pathname}>your own</a>. A reload loses what you change here.
      </span>
    </p>
  {:else if workbench.storage === 'memory'}
    <p class="notice" role="status">
      <TriangleAlert size={14} />
      This browser does not let Lochan store data. Tables, views and reflections are in memory only, and a reload loses them.
    </p>
  {:else if workbench.mayBeErased}
    <p class="notice" role="status">
      <span>
        Safari erases your data after a week without a visit.
        <a href={link(['catalog'], { view: 'storage' })}>Export it</a>
      </span>
    </p>
  {/if}
  <main tabindex="-1" {@attach arrive}>
    {#key screen}
      {#if screen}
        {#await screen.load() then { default: Screen }}
          <Screen route={router.route} />
        {:catch}
          <p class="empty" role="alert">This screen could not be loaded. Check the connection, and reload the page.</p>
        {/await}
      {:else}
        <p class="empty">There is no screen at this address. <a href={link(['query'])}>Go to the editor</a></p>
      {/if}
    {/key}
  </main>
</div>
<DropTarget />
<OpenDialogs {dialogs} />

<style>
  .app {
    display: flex;
    flex-direction: column;
    height: 100dvh;
  }
  .notice {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 6px 12px;
    border-bottom: 1px solid var(--line);
    background: var(--warning-wash);
    color: var(--warning);
  }
  main {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: auto;
    outline: 0;
  }
  @media (max-width: 860px) {
    .app {
      /* The navigation lies along the bottom. */
      padding-bottom: 48px;
    }
  }
</style>
