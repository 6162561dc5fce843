<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { quoteName } from '../../../sql/names';
  import { Activity, type Controls } from '../../activity.svelte';
  import { formatMoment } from '../../figures';
  import { LIVE_EDITS, openShowcase } from '../../start/showcases';
  import { getWorkbench } from '../../workbench.svelte';
  import DatasetLink from './DatasetLink.svelte';
  import { Reading } from '../../watched.svelte';
  import Status from './Status.svelte';

  interface Stream {
    readonly name: string;
    readonly table_name: string;
    readonly dataset_id: string | null;
    readonly connector: string;
    readonly url: string | null;
    readonly status: keyof typeof STATUSES;
    readonly error: string | null;
    readonly appended: number;
    readonly rejected: number;
    readonly rejects_table: string | null;
    readonly last_event_at: Date | null;
  }

  const STATUSES = {
    STARTING: ['Starting', ''],
    RUNNING: ['Running', 'good'],
    RETRYING: ['Retrying', 'warning'],
    PAUSED: ['Paused', ''],
    FAILED: ['Failed', 'bad'],
  };

  /** With this, only the streams into one table, and nothing where there are none. */
  const { datasetId }: { datasetId?: string } = $props();
  const workbench = getWorkbench();
  const { catalog, dialogs } = workbench;
  const activity = new Activity();
  const reading = new Reading<Stream>(() => 'FROM sys.streams ORDER BY name');
  const streams = $derived(reading.rows.filter(({ dataset_id }) => !datasetId || dataset_id === datasetId));

  function drop({ name }: Stream): Promise<void> {
    return dialogs.show(() => import('../../controls/ConfirmDialog.svelte'), {
      title: `Drop the stream ${name}?`,
      text: 'No more events arrive. The table keeps those that it has.',
      action: 'Drop',
      onconfirm: (controls: Controls) => workbench.execute(`DROP STREAM ${quoteName(name)}`, controls),
    });
  }
</script>

<Status {activity} error={reading.error} />
{#if streams.length > 0}
  <table class="listing" aria-label="Streams">
    <thead>
      <tr>
        <th>Stream</th>
        <th>Status</th>
        {#if !datasetId}<th class="wide">Into</th>{/if}
        <th class="number">Events</th>
        <th class="number wide">Rejected</th>
        <th class="number wide">Last event</th>
        <td></td>
      </tr>
    </thead>
    <tbody>
      {#each streams as stream (stream.name)}
        {const { name, status, rejected, rejects_table: rejects } = $derived(stream)}
        {const dataset = $derived(catalog.datasets.find(({ dataset_id }) => dataset_id === stream.dataset_id))}
        {const isStopped = $derived(status === 'PAUSED' || status === 'FAILED')}
        <tr>
          <th scope="row" class="fluid">
            {name}
            <p class="detail">{stream.url ?? 'Generated events'}</p>
          </th>
          <td class="fluid">
            <span class="badge {STATUSES[status][1]}">{STATUSES[status][0]}</span>
            {#if stream.error}<p class="detail">{stream.error}</p>{/if}
          </td>
          {#if !datasetId}
            <td class="wide">
              {#if dataset}<DatasetLink {dataset} />{:else}{stream.table_name}{/if}
            </td>
          {/if}
          <td class="number">{stream.appended.toLocaleString('en')}</td>
          <td class="number wide">
            {#if rejected > 0 && rejects}
              <button class="quiet" onclick={() => workbench.preview({ name: rejects, path: rejects })}>
                <span class="troubled">See {rejected.toLocaleString('en')}</span>
              </button>
            {:else}
              {rejected}
            {/if}
          </td>
          <td class="number wide">{stream.last_event_at && formatMoment(stream.last_event_at)}</td>
          <td class="controls">
            <button
              class="quiet"
              aria-label="{isStopped ? 'Resume' : 'Pause'} {name}"
              title={isStopped ? 'Resume' : 'Pause'}
              onclick={() =>
                workbench.change(activity, `ALTER STREAM ${quoteName(name)} ${isStopped ? 'RESUME' : 'PAUSE'}`)}
            >
              {#if isStopped}<Play size={14} />{:else}<Pause size={14} />{/if}
            </button>
            <button class="quiet" aria-label="Drop {name}" title="Drop" onclick={() => drop(stream)}>
              <Trash size={14} />
            </button>
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
{:else if reading.loaded && !datasetId}
  <div class="empty">
    <p>No stream fills a table. Write CREATE STREAM in the editor, or try the sample.</p>
    <button onclick={() => openShowcase(LIVE_EDITS, workbench)}>Open the live edits</button>
  </div>
{/if}

<style>
  .empty button {
    margin-top: 12px;
    color: var(--text);
  }
</style>
