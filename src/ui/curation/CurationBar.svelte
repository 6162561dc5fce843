<!-- @component The steps that belong to no one column, and saving. -->
<script lang="ts">
  import Combine from '@lucide/svelte/icons/combine';
  import Save from '@lucide/svelte/icons/save';
  import Sigma from '@lucide/svelte/icons/sigma';
  import SquareFunction from '@lucide/svelte/icons/square-function';
  import { getWorkbench } from '../workbench.svelte';
  import type { Curation } from './curation.svelte';

  const { curation, name }: { curation: Curation; name: string } = $props();
  const { dialogs, commands } = getWorkbench();

  const TOOLS = [
    {
      label: 'Calculate',
      icon: SquareFunction,
      run: () => dialogs.show(() => import('./CalculateDialog.svelte'), { curation }),
    },
    { label: 'Group by', icon: Sigma, run: () => dialogs.show(() => import('./GroupDialog.svelte'), { curation }) },
    { label: 'Join', icon: Combine, run: () => dialogs.show(() => import('./JoinDialog.svelte'), { curation }) },
    {
      label: 'Save as dataset',
      icon: Save,
      run: () => dialogs.show(() => import('./SaveDialog.svelte'), { sql: curation.query, name }),
    },
  ];
  commands.offer(() => TOOLS.map(({ label, run }) => ({ label: `${label}…`, group: 'Result', run })));
</script>

{#each TOOLS as { label, icon: Icon, run } (label)}
  <button class="quiet" aria-label={label} title={label} onclick={run}>
    <Icon size={14} /><span class="word">{label}</span>
  </button>
{/each}
