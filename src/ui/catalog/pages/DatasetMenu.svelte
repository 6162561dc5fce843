<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import type { Activity } from '../../activity.svelte';
  import Menu from '../../controls/Menu.svelte';
  import { getWorkbench } from '../../workbench.svelte';
  import { datasetActions } from '../actions';
  import type { Dataset } from '../items';

  const { dataset, activity }: { dataset: Dataset; activity: Activity } = $props();
  const workbench = getWorkbench();
</script>

<Menu label="Actions for {dataset.name}" items={datasetActions(dataset, workbench, activity)}>
  <Ellipsis size={15} />
</Menu>
