<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { Pane, PaneGroup, PaneResizer } from 'paneforge';
  import Progress from '../controls/Progress.svelte';
  import { formatBytes, formatCount, formatDuration, formatRoughRows } from '../figures';
  import { getWorkbench } from '../workbench.svelte';
  import Export from './Export.svelte';
  import Outcome from './Outcome.svelte';

  const workbench = getWorkbench();
  const { query } = workbench;
  const shortcut = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘ Enter' : 'Ctrl Enter';

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    if (workbench.dialogs.open.length > 0) return;
    event.preventDefault();
    void query.run();
  }
</script>

<svelte:window {onkeydown} />

<PaneGroup direction="vertical">
  <Pane defaultSize={34} minSize={10}>
    <!-- The editor is most of the page's weight, so the rest does not wait for it. -->
    {#await import('./Editor.svelte') then { default: Editor }}<Editor />{:catch}<p class="failure" role="alert">
        The editor could not be loaded. Reload the page.
      </p>{/await}
  </Pane>
  <PaneResizer class="resizer" aria-label="Height of the editor" />
  <Pane minSize={20}>
    <section aria-label="Result">
      <div class="bar">
        <button class="primary" aria-keyshortcuts="Control+Enter Meta+Enter" onclick={() => query.run()}>
          <Play size={12} fill="currentColor" />Run
        </button>
        <kbd class="detail" aria-hidden="true">{shortcut}</kbd>
        {#if query.activity.running}
          <div class="waiting"><Progress activity={query.activity} label="Running" /></div>
        {/if}
        <p role="status">
          {#if query.result && !query.activity.running}
            {const { profile, millis, previewOf } = $derived(query.result)}
            {#if previewOf}<span class="detail clipped">Preview of {previewOf}</span>{/if}
            <span>
              {profile.fields.length > 0 ? formatCount(profile.rowCount, 'row') : 'Done'} in {formatDuration(millis)}
            </span>
            {#if profile.rowsScanned > 0}
              <span class="detail cost">{formatRoughRows(profile.rowsScanned)} scanned</span>
            {/if}
            {#if profile.bytesFetched > 0}
              <span class="detail cost">{formatBytes(profile.bytesFetched)} fetched</span>
            {/if}
          {/if}
        </p>
        {#if query.exporting.running}
          <div class="waiting"><Progress activity={query.exporting} label="Exporting" /></div>
        {:else if query.result?.profile.fields.length && !query.activity.running}
          <Export />
        {/if}
      </div>
      <Outcome />
    </section>
  </Pane>
</PaneGroup>

<style>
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
  section {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .bar {
    display: flex;
    flex: none;
    align-items: center;
    gap: 10px;
    height: 44px;
    padding: 0 12px;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
    white-space: nowrap;
  }
  .primary {
    padding: 0 14px;
  }
  kbd {
    margin-right: auto;
    font-family: inherit;
  }
  .waiting {
    flex: 0 1 420px;
    min-width: 0;
  }
  p {
    display: flex;
    align-items: baseline;
    gap: 14px;
    min-width: 0;
  }
  @media (max-width: 760px) {
    .primary {
      margin-right: auto;
    }
    kbd,
    .cost {
      display: none;
    }
  }
</style>
