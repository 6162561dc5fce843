<script lang="ts">
  import Lazy from '../controls/Lazy.svelte';
  import Welcome from '../start/Welcome.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import type { Tab } from './tab.svelte';

  const { tab }: { tab: Tab } = $props();
  const { tabs } = getWorkbench();

  const { result, activity } = $derived(tab.query);
  const { error, running, progress } = $derived(activity);
  const soFar = $derived(running ? progress?.runningResult : undefined);
  /** The steps of a preview stay on its sample. */
  const onrewrite = (from: string, to: string): unknown =>
    tab.rewrite(from, to, { ...tabs.limits, sampleRows: result?.limits.sampleRows });

  const loadSoFar = () => import('../results/RunningResult.svelte');
  const loadSteps = () => import('../curation/StepList.svelte');
</script>

{#if soFar}
  <div><Lazy load={loadSoFar} table={soFar} fraction={progress?.fraction} /></div>
{/if}
{#if error}
  {#if tab.steps.all.length > 1}<Lazy load={loadSteps} steps={tab.steps} {onrewrite} />{/if}
  {#if error.code === 'cancelled'}
    <p class="empty" role="status">Cancelled.</p>
  {:else}
    <p class="failure" role="alert">{error.message}</p>
  {/if}
{:else if result}
  <div class={{ stale: running }} aria-busy={running} hidden={soFar !== undefined}>
    <result.Answer {tab} {result} {onrewrite} />
  </div>
{:else if !running}
  <Welcome />
{/if}

<style>
  div:not([hidden]) {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .stale {
    opacity: 0.4;
    transition: opacity 0.1s 0.15s;
  }
  .failure {
    margin: 12px;
    overflow: auto;
    padding: 10px 12px;
    border-radius: var(--radius);
    background: var(--danger-wash);
  }
</style>
