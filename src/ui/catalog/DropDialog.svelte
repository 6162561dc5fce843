<script lang="ts">
  import { Activity } from '../activity.svelte';
  import { isDataset, keywordOf, type Dataset, type Folder, type Source } from './items';
  import Dialog from '../controls/Dialog.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { liesIn } from './paths';

  const { item, source, onclose }: { item: Dataset | Folder; source?: Source; onclose: () => void } = $props();
  const workbench = getWorkbench();
  const { catalog } = workbench;
  const activity = new Activity();

  const LOSSES = {
    table: 'Its rows and its reflections are deleted from this browser.',
    remote: 'Its reflections are deleted. Its files stay where they are.',
    view: 'Its SQL and its reflections are deleted. The data that it reads stays.',
    space: 'It is deleted with all that is in it.',
    folder: 'It is deleted with all that is in it.',
    source: 'Its keys and its reflections are deleted. Its files stay where they are.',
  };

  const held = $derived(isDataset(item) ? [] : catalog.datasets.filter(({ folder }) => liesIn(folder, item.path)));
  const dependents = $derived.by(() => {
    const gone = new Set([...held, ...(isDataset(item) ? [item] : [])].map(({ path }) => path));
    return catalog.datasets.filter(
      ({ path, upstream }) => !gone.has(path) && upstream.some((link) => gone.has(link.path)),
    );
  });
  /** It is known only from a refusal, as for an external reflection, or for a view that another tab has just made. */
  const hasMore = $derived(activity.error?.code === 'constraint');
  const cascade = $derived(!isDataset(item) || dependents.length > 0 || hasMore);

  const drop = (): Promise<boolean> =>
    workbench.change(activity, `DROP ${source ? 'SOURCE' : keywordOf(item)} ${item.path}${cascade ? ' CASCADE' : ''}`);
</script>

{#snippet list(label: string, datasets: readonly Dataset[])}
  {#if datasets.length > 0}
    <h3 class="caption">{label}</h3>
    <ul aria-label={label}>
      {#each datasets as { path, name } (path)}<li class="clipped">{name}</li>{/each}
    </ul>
  {/if}
{/snippet}

<Dialog title="Drop {item.name}?" {activity} onsubmit={drop} {onclose}>
  <p>
    {LOSSES[source ? 'source' : item.kind]} What was saved with a dataset, such as the explorer's views, goes with it. This
    cannot be undone.
  </p>
  {@render list('In it', held)}
  {@render list('Views that depend on it, and go with it', dependents)}
  {#snippet actions()}
    <button class="destructive">{held.length + dependents.length > 0 || hasMore ? 'Drop all' : 'Drop'}</button>
  {/snippet}
</Dialog>
