<script lang="ts">
  import { untrack } from 'svelte';
  import type { QueryProfile } from '../../client';
  import Section from '../controls/Section.svelte';
  import { formatRoughRows } from '../figures';
  import Graph from '../graph/Graph.svelte';
  import Operator from './Operator.svelte';
  import { formatMillis, millisOf, nameOf, particularsOf, pipelinesAround } from './wording';

  const { query }: { query: QueryProfile } = $props();

  // The shape stays as it is while the figures change, so the graph is laid out once.
  const { operators: shape } = untrack(() => query);
  const nodes = shape.map((_, index) => ({ id: String(index), index }));
  const edges = shape.flatMap(({ inputs }, to) => inputs.map((from) => ({ from: String(from), to: String(to) })));
  const size = { width: 248, height: 66 };

  const times = $derived(nodes.map(({ index }) => millisOf(index, query)));
  let selected = $state(untrack(() => times.indexOf(Math.max(...times))));

  function timesOf(index: number): string {
    const { ownMillis } = query.operators[index];
    const shared = pipelinesAround(index, query).map(({ name, millis }) => `${name} ${formatMillis(millis)}`);
    return [...shared, ...(ownMillis >= 0.05 ? [`alone ${formatMillis(ownMillis)}`] : [])].join(' · ');
  }
</script>

<Section
  title="Plan"
  note="Rows flow upward. Operators are compiled together into pipelines (P1, P2…), and a pipeline's time covers all of its operators."
>
  <div class="plan">
    <div class="pane">
      <Graph
        label="Operators"
        direction="up"
        {nodes}
        {edges}
        {size}
        selected={String(selected)}
        onselect={({ index }) => (selected = index)}
      >
        {#snippet node({ index })}
          {const operator = $derived(query.operators[index])}
          <span class="head"><strong>{nameOf(operator)}</strong> {formatRoughRows(operator.rows)}</span>
          <span class="clipped particulars">{particularsOf(operator)}</span>
          <span class="clipped detail">{timesOf(index)}</span>
          <span class="share" style:width="{Math.min(100, (100 * times[index]) / query.millis)}%"></span>
        {/snippet}
      </Graph>
    </div>
    <Operator {query} id={selected} />
  </div>
</Section>

<style>
  .plan {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 320px;
    align-items: start;
    gap: 16px;
  }
  .pane {
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
  }
  .head {
    display: flex;
    justify-content: space-between;
  }
  strong {
    font-weight: 600;
  }
  .particulars {
    font: 11px / 18px var(--mono);
  }
  .share {
    position: absolute;
    bottom: 0;
    left: 0;
    height: 3px;
    background: var(--accent);
  }
  @media (width < 860px) {
    .plan {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
