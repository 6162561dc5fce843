<script lang="ts">
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { getWorkbench } from '../workbench.svelte';
  import { askToKeep } from './safekeeping.svelte';

  const workbench = getWorkbench();
  const { dialogs } = workbench;

  let isKept = $state(workbench.storage === 'memory' ? false : undefined);
  let wasRefused = $state(false);
  $effect(() => {
    workbench.mayBeErased = false;
    if (workbench.storage === 'memory') return;
    void Promise.resolve(navigator.storage?.persisted() ?? false).then((answer) => (isKept = answer));
  });

  async function ask(): Promise<void> {
    isKept = await askToKeep(workbench);
    wasRefused = !isKept;
    workbench.mayBeErased = false;
  }
</script>

<section aria-label="Safekeeping">
  <div role="status">
    {#if isKept}
      <strong><ShieldCheck size={14} />This storage is persistent</strong>
      <p class="detail">The browser keeps it until you clear this site's data.</p>
    {:else if workbench.storage === 'memory'}
      <strong class="unsafe"><TriangleAlert size={14} />Nothing here is stored</strong>
      <p class="detail">Closing or reloading the tab loses it. Export what you want to keep.</p>
    {:else if isKept === false}
      <strong class="unsafe">
        <TriangleAlert size={14} />{wasRefused
          ? 'The browser declined to keep this storage'
          : 'This storage is not persistent'}
      </strong>
      <p class="detail">
        A browser may erase it when the disk is nearly full, and Safari does after a week without a visit. Installing
        the app makes it likelier to be kept. Export what you have no other copy of.
      </p>
    {/if}
  </div>
  <p class="actions">
    {#if isKept === false && workbench.storage !== 'memory'}<button onclick={ask}>Ask to keep it</button>{/if}
    <button onclick={() => dialogs.show(() => import('./ExportDialog.svelte'), {})}>Export…</button>
    <button onclick={() => dialogs.show(() => import('./ImportDialog.svelte'), {})}>Import…</button>
  </p>
</section>

<style>
  section {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 24px;
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  div {
    flex: 1 1 280px;
  }
  strong,
  .actions {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  strong {
    font-weight: 600;
  }
  .unsafe {
    color: var(--warning);
  }
</style>
