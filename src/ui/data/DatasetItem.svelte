<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Code from '@lucide/svelte/icons/code';
  import Eye from '@lucide/svelte/icons/eye';
  import Globe from '@lucide/svelte/icons/globe';
  import Table from '@lucide/svelte/icons/table';
  import Trash from '@lucide/svelte/icons/trash';
  import { Activity } from '../activity.svelte';
  import type { Dataset } from '../catalog.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import { formatRoughRows } from '../figures';
  import { getWorkbench } from '../workbench.svelte';
  import DatasetDetails from './DatasetDetails.svelte';

  const { dataset }: { dataset: Dataset } = $props();
  const workbench = getWorkbench();

  const kinds = {
    table: { Icon: Table, keyword: 'TABLE', loss: 'Its rows and its reflections are deleted from this browser.' },
    remote: { Icon: Globe, keyword: 'TABLE', loss: 'Its reflections are deleted. The file stays where it is.' },
    view: {
      Icon: Code,
      keyword: 'VIEW',
      loss: 'Its SQL and its reflections are deleted. The data that it reads stays.',
    },
  };
  const { Icon, keyword, loss } = $derived(kinds[dataset.kind]);
  const expanded = $derived(workbench.expanded.has(dataset.path));
  const dropping = new Activity();
  let confirming = $state(false);
</script>

<li>
  <div class="row">
    <button
      class="quiet name"
      aria-expanded={expanded}
      onclick={() => workbench.expanded[expanded ? 'delete' : 'add'](dataset.path)}
    >
      <span class="chevron"><ChevronRight size={12} /></span>
      <Icon size={14} />
      <strong class="clipped" title={dataset.path}>{dataset.name}</strong>
      <span class="detail">{dataset.row_count === null ? dataset.kind : formatRoughRows(dataset.row_count)}</span>
    </button>
    <button
      class="quiet"
      aria-label="Preview {dataset.name}"
      title="Preview"
      onclick={() => workbench.preview(dataset)}
    >
      <Eye size={14} />
    </button>
    <button class="quiet" aria-label="Drop {dataset.name}" title="Drop" onclick={() => (confirming = true)}>
      <Trash size={14} />
    </button>
  </div>
  {#if dropping.error}<p class="failure detail" role="alert">{dropping.error.message}</p>{/if}
  <DatasetDetails {dataset} {expanded} />
  {#if confirming}
    <Dialog title="Drop {dataset.name}?" onclose={() => (confirming = false)}>
      <p>{loss} This cannot be undone.</p>
      {#snippet actions()}
        <button class="destructive" onclick={() => workbench.change(dropping, `DROP ${keyword} ${dataset.path}`)}>
          Drop
        </button>
      {/snippet}
    </Dialog>
  {/if}
</li>

<style>
  .row {
    display: flex;
    align-items: center;
  }
  button.name {
    flex: 1;
    justify-content: start;
    min-width: 0;
    min-height: 28px;
  }
  strong {
    margin-right: auto;
    color: var(--text);
    font-weight: 600;
  }
  .chevron {
    display: flex;
  }
  [aria-expanded='true'] .chevron {
    rotate: 90deg;
  }
  .failure {
    padding: 0 6px 6px 23px;
    color: var(--danger);
  }
</style>
