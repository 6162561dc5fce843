<script lang="ts">
  import { Pane, PaneGroup, PaneResizer } from 'paneforge';
  import { Activity } from '../activity.svelte';
  import Lazy from '../controls/Lazy.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { editorCommands } from './commands';
  import Outcome from './Outcome.svelte';
  import { loadAnswering } from './query.svelte';
  import RunBar from './RunBar.svelte';
  import TabStrip from './TabStrip.svelte';

  const workbench = getWorkbench();
  const { tabs } = workbench;
  const formatting = new Activity();
  const commands = editorCommands(workbench, formatting);
  workbench.commands.offer(() => Object.values(commands));

  // The first Run need not wait for this download, and is the one to report its failure.
  void Promise.allSettled([workbench.started.then(loadAnswering)]);

  $effect(() => {
    if (tabs.active.sheet) formatting.error = undefined;
  });
</script>

<div class="panes">
  {#if workbench.tour}<Lazy load={() => import('../start/Tour.svelte')} tour={workbench.tour} />{/if}
  <TabStrip {commands} />
  <PaneGroup direction="vertical">
    <Pane defaultSize={32} minSize={10}>
      <!-- The editor is most of the page's weight, so the rest does not wait for it. -->
      {#each [tabs.active] as tab (tab)}
        <Lazy load={() => import('./Editor.svelte')} {tab} notice={formatting.error?.message} />
      {/each}
    </Pane>
    <PaneResizer class="resizer" aria-label="Height of the editor" />
    <Pane minSize={20}>
      <section aria-label="Result">
        <RunBar {commands} />
        {#each [tabs.active] as tab (tab)}<Outcome {tab} />{/each}
      </section>
    </Pane>
  </PaneGroup>
</div>

<style>
  .panes,
  section {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  :global(.resizer) {
    position: relative;
    height: 1px;
    background: var(--line);
  }
  :global(.resizer)::after {
    position: absolute;
    inset: -4px 0;
    content: '';
  }
  :global(.resizer:is(:hover, [data-active])) {
    background: var(--accent);
  }
</style>
