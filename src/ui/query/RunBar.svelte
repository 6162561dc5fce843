<script lang="ts">
  import Bookmark from '@lucide/svelte/icons/bookmark';
  import Play from '@lucide/svelte/icons/play';
  import Share2 from '@lucide/svelte/icons/share-2';
  import WandSparkles from '@lucide/svelte/icons/wand-sparkles';
  import { hintOf } from '../commands.svelte';
  import Progress from '../controls/Progress.svelte';
  import { formatBytes, formatCount, formatDuration, formatRoughRows } from '../figures';
  import { link } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import type { EditorCommands } from './commands';

  const { commands }: { commands: EditorCommands } = $props();
  const { tabs } = getWorkbench();
  const ROW_LIMITS = [1000, 100_000, 1_000_000];

  const { run, preview, format, save, share } = $derived(commands);
  const { activity, result } = $derived(tabs.active.query);
</script>

<div class="bar">
  <button class="primary" title={hintOf(run)} aria-keyshortcuts="Control+Enter Meta+Enter" onclick={run.run}>
    <Play size={12} fill="currentColor" />{tabs.active.selection ? 'Run selection' : 'Run'}
  </button>
  <button title={hintOf(preview)} onclick={preview.run}>Preview</button>
  <select aria-label="Row limit" title="Where a Run stops" bind:value={tabs.rowLimit}>
    {#each ROW_LIMITS as limit (limit)}<option value={limit}>Limit {limit.toLocaleString('en')}</option>{/each}
    <option value={0}>No limit</option>
  </select>
  <button class="quiet" aria-label={format.label} title={hintOf(format)} onclick={format.run}>
    <WandSparkles size={14} /><span class="wide">Format</span>
  </button>
  <button class="quiet" aria-label={save.label} title={hintOf(save)} onclick={save.run}>
    <Bookmark size={14} /><span class="wide">Save</span>
  </button>
  <button class="quiet share" aria-label={share.label} title={share.label} onclick={share.run}>
    <Share2 size={14} />
  </button>
  {#if activity.running}<div class="waiting"><Progress {activity} label="Running" /></div>{/if}
  <p role="status" hidden={activity.running}>
    {#if result && !activity.running}
      {const { profile, millis, jobId } = $derived(result)}
      <span>
        {profile.fields.length > 0 ? formatCount(profile.rowCount, 'row') : 'Done'} in {formatDuration(millis)}
      </span>
      {#if profile.rowsScanned > 0}<span class="detail">{formatRoughRows(profile.rowsScanned)} scanned</span>{/if}
      {#if profile.bytesFetched > 0}<span class="detail wide">{formatBytes(profile.bytesFetched)} fetched</span>{/if}
      <a href={link(['jobs', jobId])}>Profile</a>
    {/if}
  </p>
</div>

<style>
  .bar {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 8px;
    min-height: 45px;
    padding: 6px 12px;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
    white-space: nowrap;
  }
  .primary {
    padding: 0 14px;
  }
  select {
    padding: 0 2px;
    border-color: transparent;
    background: var(--panel);
    color: var(--muted);
    field-sizing: content;
  }
  select:hover {
    background: var(--hover);
  }
  .waiting {
    flex: 1 1 240px;
    max-width: 480px;
    min-width: 0;
    margin-left: auto;
  }
  p:not([hidden]) {
    display: flex;
    align-items: baseline;
    gap: 14px;
    margin-left: auto;
  }
  @media (max-width: 1100px) {
    .wide {
      display: none;
    }
  }
  /* Search has it too. */
  @media (max-width: 440px) {
    .share {
      display: none;
    }
  }
</style>
