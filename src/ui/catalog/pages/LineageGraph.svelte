<script lang="ts">
  import Graph from '../../graph/Graph.svelte';
  import { fileNameIn } from '../../names';
  import { link } from '../../router.svelte';
  import { getWorkbench } from '../../workbench.svelte';
  import type { Dataset } from '../items';
  import { KINDS } from '../kinds';

  const { dataset }: { dataset: Dataset } = $props();
  const { catalog } = getWorkbench();

  const relatives = $derived([
    ...dataset.upstream.toSorted((a, b) => b.depth - a.depth),
    dataset,
    ...dataset.downstream.toSorted((a, b) => a.depth - b.depth),
  ]);
  const paths = $derived(new Set(relatives.map(({ path }) => path)));
  const nodes = $derived(
    Array.from(paths, (id) => {
      const known = catalog.at(id);
      if (!known) return { id, name: fileNameIn(id), kind: 'File' };
      return {
        id,
        href: link(['catalog', id]),
        name: known.name,
        kind: known.error ? 'Broken view' : KINDS[known.kind].label,
      };
    }),
  );
  const edges = $derived(
    [...paths].flatMap((to) =>
      (catalog.at(to)?.upstream ?? []).flatMap(({ path, depth }) =>
        depth === 1 && paths.has(path) ? { from: path, to } : [],
      ),
    ),
  );
</script>

<div>
  {#if edges.length > 0}
    <Graph label="Lineage of {dataset.name}" {nodes} {edges} size={{ width: 150, height: 46 }} selected={dataset.path}>
      {#snippet node({ id, name, kind })}
        <span class="clipped" title={id}>{name}</span><span class="detail">{kind}</span>
      {/snippet}
    </Graph>
  {:else}
    <p class="empty">No view reads it yet. Query it, and save the result as a dataset.</p>
  {/if}
</div>

<style>
  div {
    padding: 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
  }
  p {
    padding: 16px;
  }
</style>
