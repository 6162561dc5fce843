<script lang="ts">
  import { onMount } from 'svelte';
  import { quoteString } from '../../sql/names';
  import { Activity } from '../activity.svelte';
  import type { Dataset, Link } from './items';
  import Dialog from '../controls/Dialog.svelte';
  import { getWorkbench } from '../workbench.svelte';

  interface Edge {
    readonly path: string;
    readonly column_name: string | null;
    readonly upstream_path: string;
    readonly upstream_column: string;
  }

  const { dataset, onclose }: { dataset: Dataset; onclose: () => void } = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  let edges = $state.raw<readonly Edge[]>([]);
  onMount(() => {
    const id = quoteString(dataset.dataset_id);
    const sql = `FROM sys.column_lineage WHERE ${id} IN (dataset_id, upstream_id) ORDER BY depth, path, upstream_path`;
    void activity.run(async ({ signal }) => {
      edges = await workbench.rows<Edge>(sql, signal);
    });
  });

  const originsOf = (column: string | null): string[] =>
    edges
      .filter(({ path, column_name }) => path === dataset.path && column_name === column)
      .map(({ upstream_path, upstream_column }) => `${upstream_path}.${upstream_column}`);
  const usesOf = (column: string): string[] =>
    edges
      .filter(({ upstream_path, upstream_column }) => upstream_path === dataset.path && upstream_column === column)
      .map(({ path, column_name }) => (column_name === null ? `rows of ${path}` : `${path}.${column_name}`));
  const spell = (links: readonly Link[]): string =>
    links.map(({ path, depth }) => (depth > 1 ? `${path} (indirectly)` : path)).join(', ');
  const isView = $derived(dataset.kind === 'view');
</script>

<Dialog title="Lineage of {dataset.name}" {activity} {onclose}>
  {#if isView}<p><span class="detail">Depends on</span> {spell(dataset.upstream) || 'no dataset'}</p>{/if}
  <p><span class="detail">Used by</span> {spell(dataset.downstream) || 'no view yet'}</p>
  <table>
    <thead>
      <tr class="caption">
        <th>Column</th>
        {#if isView}<th>Comes from</th>{/if}
        <th>Goes into</th>
      </tr>
    </thead>
    <tbody>
      {#each dataset.columns as { name }, index (index)}
        <tr>
          <th scope="row">{name}</th>
          {#if isView}<td>{originsOf(name).join('\n')}</td>{/if}
          <td>{usesOf(name).join('\n')}</td>
        </tr>
      {/each}
    </tbody>
  </table>
  {#if originsOf(null).length > 0}<p>
      <span class="detail">Its rows are decided by</span>
      {originsOf(null).join(', ')}
    </p>{/if}
</Dialog>

<style>
  p,
  table {
    overflow-wrap: anywhere;
  }
  table {
    width: 100%;
    border-collapse: collapse;
  }
  th,
  td {
    padding: 4px 12px 4px 0;
    border-bottom: 1px solid var(--line);
    text-align: left;
    vertical-align: top;
    white-space: pre-line;
  }
  th {
    min-width: 72px;
    font-weight: 600;
  }
</style>
