<script lang="ts">
  import type { QueryProfile } from '../../client';
  import Section from '../controls/Section.svelte';
  import { formatCount } from '../figures';
  import Graph from '../graph/Graph.svelte';
  import { treeOf, type TreeNode } from './tree';
  import { formatMillis } from './wording';

  const OUTCOMES = { used: 'Used', overtaken: 'Overtaken by another leaf', lost: 'Lost', unneeded: 'Not needed' };
  const size = { width: 236, height: 48 };

  const { tasks }: { tasks: QueryProfile['tasks'] } = $props();
  const { nodes, edges } = $derived(treeOf(tasks));

  let chosen = $state<string>();
  const selected = $derived(nodes.find(({ id }) => id === chosen));

  function titleOf({ role, attempts }: TreeNode): string {
    const used = attempts.filter(({ outcome }) => outcome === 'used');
    return role === 'Scan'
      ? `Scan of ${formatCount(used.flatMap(({ segments }) => segments).length, 'segment')}`
      : role;
  }

  function summaryOf({ attempts }: TreeNode): string {
    const leaves = [...new Set(attempts.map(({ leaf }) => leaf + 1))].sort((a, b) => a - b);
    const millis = attempts.reduce((sum, attempt) => sum + attempt.millis, 0);
    const unused = attempts.filter(({ outcome }) => outcome !== 'used').length;
    const where = `${leaves.length > 1 ? 'Leaves' : 'Leaf'} ${leaves.join(', ')}`;
    const time = formatMillis(millis) + (attempts.length > 1 ? ' in all' : '');
    return [time, unused && `${unused} unused`, where].filter(Boolean).join(' · ');
  }
</script>

<Section
  title="Serving tree"
  note="Leaves scan segments, and their answers meet at the root. Press a box for its tasks."
>
  <div class="pane">
    <Graph label="Tasks" {nodes} {edges} {size} selected={chosen} onselect={({ id }) => (chosen = id)}>
      {#snippet node(item)}
        <strong>{titleOf(item)}</strong>
        <span class="clipped detail">{summaryOf(item)}</span>
      {/snippet}
    </Graph>
  </div>
  {#if selected}
    <table class="listing" aria-label="Attempts">
      <thead>
        <tr><th>Leaf</th><th>Segments</th><th>Outcome</th><th class="number">Start</th><th class="number">Time</th></tr>
      </thead>
      <tbody>
        {#each selected.attempts as { leaf, segments, outcome, start, millis }, index (index)}
          <tr>
            <td>{leaf + 1}</td>
            <td>{segments.join(', ') || '–'}</td>
            <td>{OUTCOMES[outcome]}</td>
            <td class="number">{formatMillis(start)}</td>
            <td class="number">{formatMillis(millis)}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
</Section>

<style>
  .pane {
    display: flex;
    flex-direction: column;
    max-height: 80dvh;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
  }
  strong {
    font-weight: 600;
  }
</style>
