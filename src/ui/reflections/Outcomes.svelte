<script lang="ts">
  import type { ReflectionOutcome } from '../../client';
  import { formatAge } from '../figures';
  import Flame from './Flame.svelte';
  import TypeIcon from './TypeIcon.svelte';
  import { OUTCOME_NAMES } from './wording';

  const { outcomes, ageless }: { outcomes: readonly ReflectionOutcome[]; ageless?: boolean } = $props();

  const TYPES = { raw: 'RAW', aggregate: 'AGGREGATION', external: 'EXTERNAL' } as const;
  const ORDER = Object.keys(OUTCOME_NAMES);
  const sorted = $derived(outcomes.toSorted((a, b) => ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome)));
</script>

<ul aria-label="Reflections considered">
  {#each sorted as { name, type, outcome, reason, ageMillis, starflake }, index (index)}
    <li>
      <span class="name">
        {#if type}<TypeIcon type={TYPES[type]} />{/if}
        <strong>{name}</strong>
        {#if outcome === 'used'}<Flame {starflake} />{/if}
      </span>
      <span class={['badge', { good: outcome === 'used' }]}>{OUTCOME_NAMES[outcome]}</span>
      <span class="detail reason">{reason}</span>
      {#if ageMillis !== undefined && !ageless}<span class="detail">{formatAge(ageMillis)} old</span>{/if}
    </li>
  {/each}
</ul>

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 2px 12px;
    padding: 6px 0;
    overflow-wrap: anywhere;

    & + & {
      border-top: 1px solid var(--line);
    }
  }
  strong {
    margin-inline: 2px;
    font-weight: 600;
  }
  .reason {
    flex: 1 1 220px;
  }
</style>
