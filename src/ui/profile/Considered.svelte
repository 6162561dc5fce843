<script lang="ts">
  import type { JobProfile } from '../../client';
  import Section from '../controls/Section.svelte';
  import Covering from '../reflections/Covering.svelte';
  import Outcomes from '../reflections/Outcomes.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import Comparison from './Comparison.svelte';

  const { job }: { job: JobProfile } = $props();
  const workbench = getWorkbench();

  const outcomes = $derived(job.reflections ?? []);
  const isAccelerated = $derived(outcomes.some(({ outcome }) => outcome === 'used'));
  const isCovered = $derived(isAccelerated || outcomes.some(({ outcome }) => outcome === 'too_expensive'));
  const isQuery = $derived(job.type === 'QUERY' && job.status === 'COMPLETED');
  const note = $derived.by(() => {
    if (job.partial?.includes('sampled')) return 'Not accelerated: a preview never uses reflections.';
    if (outcomes.length > 0) return isAccelerated ? undefined : 'Not accelerated.';
    return job.reflections && 'Not accelerated: no reflection read any of its tables.';
  });
</script>

{#if outcomes.length > 0 || (job.isRepeatable && job.datasets.length > 0)}
  <Section title="Acceleration" {note}>
    {#if outcomes.length > 0}<Outcomes {outcomes} />{/if}
    {#if job.isRepeatable}
      {#if !isCovered}
        <Covering sql={job.text} unasked={isQuery && !!job.reflections}>
          {#snippet next()}
            <button onclick={() => workbench.openSql(job.text, { run: true })}>Run the query again</button>
          {/snippet}
        </Covering>
      {/if}
      {#if isAccelerated}<Comparison sql={job.text} />{/if}
    {:else if isQuery}
      <p class="detail">
        Only a single query whose whole text was kept, without parameters, can be run again from here.
      </p>
    {/if}
  </Section>
{/if}
