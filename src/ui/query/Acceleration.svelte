<script lang="ts">
  import Flame from '@lucide/svelte/icons/flame';
  import type { ReflectionOutcome } from '../../client';
  import { formatCount } from '../figures';

  const { outcomes }: { outcomes: readonly ReflectionOutcome[] } = $props();

  const LABELS = {
    used: 'Used',
    too_expensive: 'Not the cheapest',
    did_not_cover: 'Does not cover the query',
    unavailable: 'Unavailable',
  };
  const used = $derived(outcomes.filter(({ outcome }) => outcome === 'used'));
  const unused = $derived(outcomes.filter(({ outcome }) => outcome !== 'used'));
</script>

{#if outcomes.length > 0}
  <details>
    <summary class={{ accelerated: used.length > 0 }}>
      {#if used.length > 0}
        <Flame size={14} fill="currentColor" />
        <strong class="clipped">Accelerated by {used.map(({ name }) => name).join(', ')}</strong>
      {:else}
        <span>Not accelerated</span>
      {/if}
      <span class="more">{unused.length > 0 ? `${formatCount(unused.length, 'reflection')} not used` : 'Details'}</span>
    </summary>
    <ul>
      {#each [...used, ...unused] as { name, outcome, reason }, index (index)}
        <li><strong>{name}</strong> <span>{LABELS[outcome]}</span> <span class="detail">{reason}</span></li>
      {/each}
    </ul>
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
  ul {
    max-height: 160px;
    overflow: auto;
    padding: 4px 12px;
  }
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 12px;
    padding: 3px 0;
    overflow-wrap: anywhere;
  }
</style>
