<script lang="ts">
  import Compass from '@lucide/svelte/icons/compass';
  import Flame from '@lucide/svelte/icons/flame';
  import Play from '@lucide/svelte/icons/play';
  import { quoteName } from '../../../sql/names';
  import { Activity } from '../../activity.svelte';
  import BackLink from '../../controls/BackLink.svelte';
  import SqlText from '../../controls/SqlText.svelte';
  import { sampleAt } from '../../data/samples';
  import { formatBytes, formatCount } from '../../figures';
  import { link } from '../../router.svelte';
  import { getWorkbench } from '../../workbench.svelte';
  import { datasetActions } from '../actions';
  import HealthNote from '../HealthNote.svelte';
  import type { Dataset } from '../items';
  import { KINDS } from '../kinds';
  import { trailOf } from '../paths';
  import SampleCredit from '../SampleCredit.svelte';
  import Badges from './Badges.svelte';
  import DatasetMenu from './DatasetMenu.svelte';
  import LineageGraph from './LineageGraph.svelte';
  import { readSizes } from './sizes';
  import Schema from './Schema.svelte';
  import Segments from './Segments.svelte';
  import Status from './Status.svelte';
  import StreamList from './StreamList.svelte';

  const { dataset }: { dataset: Dataset } = $props();
  const workbench = getWorkbench();
  const { commands, dialogs, router } = workbench;
  const activity = new Activity();
  const sizes = readSizes();

  const { dataset_id: id, kind, path, row_count, sql, url } = $derived(dataset);
  const size = $derived(sizes.rows.find(({ dataset_id }) => dataset_id === id));
  const sample = $derived(sampleAt(url));
  const facts = $derived([
    trailOf(dataset.folder),
    KINDS[kind].label,
    row_count !== null && formatCount(row_count, 'row'),
    formatCount(dataset.columns.length, 'column'),
    size && `${formatBytes(size.bytes)} stored`,
    dataset.reflections.length > 0 && formatCount(dataset.reflections.length, 'reflection'),
    dataset.job_count > 0 && `read by ${formatCount(dataset.job_count, 'recent job')}`,
  ]);

  /** A view may give its columns other names than its query does, and must keep them. */
  async function editView(): Promise<void> {
    const own = dataset.error ? [] : await workbench.rows<{ column_name: string }>(`DESCRIBE ${sql}`);
    const names = dataset.columns.map(({ name }) => name);
    const isRenamed = own.some(({ column_name }, index) => index < names.length && column_name !== names[index]);
    const list = isRenamed ? ` (${names.map(quoteName).join(', ')})` : '';
    workbench.openSql(`CREATE OR REPLACE VIEW ${path}${list} AS\n${sql}`, { name: dataset.name });
  }

  commands.offer(() => datasetActions(dataset, workbench, activity).map((item) => ({ ...item, group: dataset.name })));
</script>

<header>
  <BackLink href={link(['catalog'])} label="All datasets" />
  <div>
    <div class="line">
      <h2 class="title">{dataset.short_name}</h2>
      <Badges {dataset} />
    </div>
    <p class="detail">{facts.filter(Boolean).join(' · ')}</p>
  </div>
  <div class="line">
    <button class="primary" onclick={() => workbench.preview(dataset)}>
      <Play size={12} fill="currentColor" />Query
    </button>
    <button onclick={() => router.go(link(['explore', path]))}><Compass size={14} />Explore</button>
    <button onclick={() => router.go(link(['reflections', path]))}><Flame size={14} />Reflections</button>
    <DatasetMenu {dataset} {activity} />
  </div>
</header>
<Status {activity} error={dataset.error ?? sizes.error} />
<HealthNote health={dataset.health} />

<div class="about">
  <p class="description">
    {dataset.description ?? ''}
    <button class="quiet" onclick={() => dialogs.show(() => import('../NotesDialog.svelte'), { item: dataset })}>
      {dataset.description ? 'Edit the description' : 'Add a description'}
    </button>
  </p>
  {#if sample}<SampleCredit {sample} />{:else if url}<p class="detail">From {url}</p>{/if}
</div>

<StreamList datasetId={id} />

<div class="parts">
  <section aria-label="Schema">
    <h3 class="caption">Schema</h3>
    <Schema {dataset} />
  </section>
  <div class="side">
    {#if sql}
      <section aria-label="Definition">
        <div class="line">
          <h3 class="caption">Definition</h3>
          <button class="quiet" onclick={() => activity.run(editView)}> Edit the SQL </button>
        </div>
        <SqlText {sql} label="SQL of the view" maxHeight="420px" />
      </section>
    {:else}
      <Segments {dataset} />
    {/if}
    <section aria-label="Lineage">
      <h3 class="caption">Lineage</h3>
      <LineageGraph {dataset} />
    </section>
  </div>
</div>

<style>
  header,
  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
  }
  header {
    justify-content: space-between;
    gap: 6px 12px;
  }
  .about {
    max-width: 720px;
  }
  .description {
    white-space: pre-line;
    overflow-wrap: anywhere;
  }
  .description button:is(.quiet),
  section button.quiet {
    padding: 0;
    color: var(--accent);
    font-size: 12px;
  }
  .parts {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    align-items: start;
    gap: 24px 36px;
  }
  .side,
  .parts :global(section) {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }
  .side {
    gap: 24px;
  }
  section .line {
    justify-content: space-between;
  }
  @media (max-width: 900px) {
    .parts {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
