<script lang="ts">
  import { getWorkbench } from '../workbench.svelte';
  import FilePicker from './FilePicker.svelte';

  const workbench = getWorkbench();
  const { dialogs, imports } = workbench;

  let url = $state('');

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const given = url;
    if ((await imports.add(given.trim())) && url === given) url = '';
  }
</script>

<h2 class="caption">Add data</h2>
<div class="zone">
  <p class="detail">Drop Parquet, CSV, JSON, Excel or Arrow</p>
  <p class="choices">
    <FilePicker takes="files" onpick={(files) => workbench.addAll(files)} />
    <button onclick={() => dialogs.show(() => import('./AddSourceDialog.svelte'), {})}>Add a source…</button>
  </p>
</div>
<form onsubmit={submit}>
  <input
    bind:value={url}
    type="text"
    inputmode="url"
    aria-label="URL of a file"
    placeholder="https://…/file.parquet"
    autocapitalize="off"
    spellcheck="false"
  />
  <button disabled={!url.trim()}>Add URL</button>
</form>

<style>
  .zone {
    display: grid;
    justify-items: center;
    gap: 6px;
    padding: 10px;
    border: 1px dashed var(--edge);
    border-radius: var(--radius);
  }
  form,
  .choices {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  form input {
    flex: 1;
    min-width: 0;
  }
</style>
