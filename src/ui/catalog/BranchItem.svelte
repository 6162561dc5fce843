<script lang="ts">
  import Box from '@lucide/svelte/icons/box';
  import Cloud from '@lucide/svelte/icons/cloud';
  import CloudOff from '@lucide/svelte/icons/cloud-off';
  import Folder from '@lucide/svelte/icons/folder';
  import House from '@lucide/svelte/icons/house';
  import { Activity } from '../activity.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { branchActions } from './actions';
  import BranchItem from './BranchItem.svelte';
  import DatasetItem from './DatasetItem.svelte';
  import HealthNote from './HealthNote.svelte';
  import Notes from './Notes.svelte';
  import { HOME } from './paths';
  import Row from './Row.svelte';
  import SourceEntries from './SourceEntries.svelte';
  import { labelOf, type Branch } from './tree';

  const { branch, searching }: { branch: Branch; searching: boolean } = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  const { folder, source, branches, datasets } = $derived(branch);
  const name = $derived(labelOf(folder));
  const isDown = $derived(source?.status === 'down');
  const Icon = $derived(
    source ? (isDown ? CloudOff : Cloud) : folder.path === HOME ? House : { space: Box, folder: Folder }[folder.kind],
  );
  const expanded = $derived(searching || workbench.openFolders.has(folder.path));
</script>

<li>
  <Row
    {name}
    {Icon}
    {expanded}
    {activity}
    ontoggle={() => workbench.openFolders[expanded ? 'delete' : 'add'](folder.path)}
    actions={branchActions(branch, workbench, activity)}
  >
    <span class="clipped" title={source?.url ?? folder.path}>{name}</span>
    {#if source}<span class={['detail', { troubled: isDown }]}>
        {{ ok: 'up', down: 'down', unknown: '' }[source.status]}
      </span>{/if}
  </Row>
  <!-- Datasets stay mounted while hidden, for the sake of their reflections' builds. -->
  <div hidden={!expanded}>
    <div class="about"><HealthNote health={source} /><Notes item={folder} /></div>
    <ul aria-label="In {name}">
      {#each branches as inner (inner.folder.path)}<BranchItem branch={inner} {searching} />{/each}
      {#each datasets as dataset (dataset.dataset_id)}<DatasetItem {dataset} />{/each}
      {#if source && expanded && !searching}
        {#key [isDown, source.keys, activity.running].join()}<SourceEntries path={source.path} />{/key}
      {/if}
    </ul>
    {#if !source && !searching && folder.path !== HOME && branches.length + datasets.length === 0}
      <p class="about detail">Empty. Add or move a dataset here.</p>
    {/if}
  </div>
</li>

<style>
  li > div {
    margin-left: 10px;
  }
  .about {
    padding: 0 6px 0 11px;
  }
</style>
