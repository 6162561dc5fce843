<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { getWorkbench } from '../workbench.svelte';
  import FilePicker from './FilePicker.svelte';
  import { SAMPLES } from './samples';

  const workbench = getWorkbench();
  const { catalog, dialogs, imports } = workbench;

  let url = $state('');
  const missingSamples = $derived(
    catalog.loaded ? SAMPLES.filter(({ name }) => !catalog.datasets.some(({ short_name }) => short_name === name)) : [],
  );

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const given = url;
    if ((await imports.add(given.trim())) && url === given) url = '';
  }
</script>

<h2 class="caption">Add data</h2>
<div class="zone">
  <p class="detail">Drop Parquet, CSV, JSON, Excel or Arrow files</p>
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
{#if missingSamples.length > 0}
  <p class="samples detail">
    Samples
    {#each missingSamples as sample (sample.name)}
      <button
        class="quiet"
        aria-label="Add the {sample.name} sample"
        title={sample.description}
        onclick={() => imports.addSample(sample)}
      >
        <Plus size={12} />{sample.name}
      </button>
    {/each}
  </p>
{/if}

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
  .choices,
  .samples {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  form input {
    flex: 1;
    min-width: 0;
  }
  .samples button {
    gap: 2px;
    color: var(--accent);
  }
</style>
