<script lang="ts">
  import { untrack } from 'svelte';
  import { quoteName } from '../../sql/names';
  import { Activity } from '../activity.svelte';
  import FolderSelect from '../catalog/FolderSelect.svelte';
  import { HOME } from '../catalog/paths';
  import Dialog from '../controls/Dialog.svelte';
  import NameField from '../controls/NameField.svelte';
  import { freeName, nameForFile } from '../names';
  import { getWorkbench } from '../workbench.svelte';
  import { namesIn } from './expressions';

  const props: { sql: string; name: string; onclose: () => void } = $props();
  const { sql, onclose } = $derived(props);
  const workbench = getWorkbench();
  const { catalog } = workbench;
  const activity = new Activity();

  const source = untrack(() =>
    catalog.listed.find(({ short_name }) => namesIn(sql).includes(short_name.toLowerCase())),
  );
  let name = $state(
    untrack(() =>
      freeName(
        `${nameForFile(`${source?.short_name ?? props.name}.sql`)}_curated`,
        catalog.datasets.map((dataset) => dataset.name),
      ),
    ),
  );
  let folder = $state<string | null>(HOME);
  let replace = $state(false);
  const path = $derived(`${folder}.${quoteName(name.trim())}`);
  const isView = $derived(catalog.at(path)?.kind === 'view');

  async function save(): Promise<boolean> {
    const saved = await workbench.change(
      activity,
      `CREATE ${isView && replace ? 'OR REPLACE ' : ''}VIEW ${path} AS\n${sql}`,
    );
    const dataset = catalog.at(path);
    if (saved && dataset) workbench.reveal(dataset);
    return saved;
  }
</script>

<Dialog title="Save as a virtual dataset" {activity} onsubmit={save} {onclose}>
  <NameField bind:value={name} />
  <FolderSelect bind:value={folder} />
  {#if isView}<label class="tick">
      <input type="checkbox" bind:checked={replace} />Replace the virtual dataset of this name
    </label>{/if}
  <textarea class="code" readonly rows="8" aria-label="Its query" value={sql}></textarea>
  <p class="detail">It keeps the query and no rows, so it always follows its sources.</p>
  {#snippet actions()}<button class="primary" disabled={!name.trim() || (isView && !replace)}>Save</button>{/snippet}
</Dialog>
