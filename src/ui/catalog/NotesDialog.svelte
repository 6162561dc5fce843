<script lang="ts">
  import { untrack } from 'svelte';
  import { quoteName, quoteString } from '../../sql/names';
  import { Activity } from '../activity.svelte';
  import { isDataset, keywordOf, type Dataset, type Folder } from './items';
  import Dialog from '../controls/Dialog.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { labelOf } from './tree';

  const { item, onclose }: { item: Dataset | Folder; onclose: () => void } = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  const columns = $derived(isDataset(item) ? item.columns : []);
  const read = () => ({
    description: item.description ?? '',
    tags: item.tags.join(', '),
    columns: columns.map(({ description }) => description ?? ''),
  });
  const edited = $state(untrack(read));

  function save(): Promise<boolean> {
    const [subject, before] = [`${keywordOf(item)} ${item.path}`, read()];
    const statements = [
      `COMMENT ON ${subject} IS ${quoteString(edited.description.trim())}`,
      edited.tags !== before.tags &&
        `ALTER ${subject} SET TAGS (${edited.tags.split(',').map(quoteString).join(', ')})`,
      ...edited.columns.map(
        (text, i) =>
          text !== before.columns[i] &&
          `COMMENT ON COLUMN ${item.path}.${quoteName(columns[i].name)} IS ${quoteString(text.trim())}`,
      ),
    ];
    return workbench.change(activity, statements.filter(Boolean).join(';'));
  }
</script>

<Dialog title="Describe {isDataset(item) ? item.name : labelOf(item)}" {activity} onsubmit={save} {onclose}>
  <label class="field">Description <textarea rows="3" bind:value={edited.description}></textarea></label>
  <label class="field">Tags <input type="text" placeholder="Separated by commas" bind:value={edited.tags} /></label>
  {#if columns.length > 0}<h3 class="caption">Columns</h3>{/if}
  {#each columns as { name }, index (index)}
    <label class="field">
      <span class="clipped" title={name}>{name}</span>
      <input type="text" aria-label="About {name}" bind:value={edited.columns[index]} />
    </label>
  {/each}
  {#snippet actions()}<button class="primary">Save</button>{/snippet}
</Dialog>
