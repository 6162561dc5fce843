<script lang="ts">
  import { Activity } from '../activity.svelte';
  import type { Dataset } from './items';
  import { formatRoughRows } from '../figures';
  import { getWorkbench } from '../workbench.svelte';
  import { datasetActions } from './actions';
  import DatasetDetails from './DatasetDetails.svelte';
  import { KINDS } from './kinds';
  import Row from './Row.svelte';

  const { dataset }: { dataset: Dataset } = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  const { dataset_id: id, name, kind, row_count } = $derived(dataset);
  const expanded = $derived(workbench.expanded.has(id));
  const trouble = $derived(dataset.error ? 'broken' : dataset.health?.status === 'down' && 'down');
  const inSource = $derived(workbench.catalog.sourceOf(dataset) !== undefined);
  /** The tree has no level for a source's folders above its datasets. */
  const label = $derived(inSource ? name.slice(name.indexOf('.') + 1) : dataset.short_name);
</script>

<li data-takes-file={kind === 'view' || inSource ? undefined : id} class={{ targeted: workbench.dropTarget === id }}>
  <Row
    {name}
    Icon={KINDS[kind].Icon}
    {expanded}
    {activity}
    ontoggle={() => workbench.expanded[expanded ? 'delete' : 'add'](id)}
    onpreview={() => workbench.preview(dataset)}
    actions={datasetActions(dataset, workbench, activity)}
  >
    <strong class="clipped" title={dataset.path}>{label}</strong>
    <span class={['detail', { troubled: trouble }]}>
      {trouble || (row_count === null ? kind : formatRoughRows(row_count))}
    </span>
  </Row>
  <DatasetDetails {dataset} {expanded} />
</li>

<style>
  strong {
    font-weight: 600;
  }
  .targeted {
    border-radius: var(--radius);
    outline: 2px dashed var(--accent);
    outline-offset: -2px;
    background: var(--accent-wash);
  }
</style>
