<script lang="ts">
  import type { ReflectionOutcome } from '../../client';
  import { formatCount } from '../figures';
  import Flame from '../reflections/Flame.svelte';
  import Outcomes from '../reflections/Outcomes.svelte';
  import { link } from '../router.svelte';

  const { outcomes, job }: { outcomes: readonly ReflectionOutcome[]; job?: string } = $props();

  const used = $derived(outcomes.filter(({ outcome }) => outcome === 'used'));
  const unusedCount = $derived(outcomes.length - used.length);
  let open = $state(false);
</script>

{#if outcomes.length > 0}
  <details bind:open>
    <summary class={{ accelerated: used.length > 0 }}>
      {#if used.length > 0}
        <Flame starflake={used.some(({ starflake }) => starflake)} />
        <strong class="clipped">Accelerated by {used.map(({ name }) => name).join(', ')}</strong>
      {:else}
        <span>Not accelerated</span>
      {/if}
      <span class="more">{unusedCount > 0 ? `${formatCount(unusedCount, 'reflection')} not used` : 'Details'}</span>
    </summary>
    {#if open}
      <div>
        {#if job}
          <a href={link(['jobs', job])}>
            {used.length > 0 ? 'Compare without reflections' : 'Make one that covers the query'} in the job's profile
          </a>
        {/if}
        <Outcomes {outcomes} />
      </div>
    {/if}
  </details>
{/if}

<style>
  details {
    border-bottom: 1px solid var(--line);
  }
  summary {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 6px;
    padding: 6px 12px;
    outline-offset: -2px;
    cursor: pointer;
  }
  .accelerated {
    background: var(--accent-wash);
    color: var(--accent);
  }
  strong {
    font-weight: 600;
  }
  .more {
    margin-left: auto;
    color: var(--muted);
    font-size: 12px;
    text-decoration: underline dotted;
    text-underline-offset: 3px;
  }
  div {
    max-height: 180px;
    overflow: auto;
    padding: 6px 12px 2px;
  }
  a {
    font-size: 12px;
  }
</style>
