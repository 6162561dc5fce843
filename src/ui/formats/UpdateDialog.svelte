<script lang="ts">
  import { untrack } from 'svelte';
  import { typeName } from '../../core/types';
  import { Activity } from '../activity.svelte';
  import type { Dataset } from '../catalog/items';
  import { partsOf } from '../catalog/paths';
  import Choice from '../controls/Choice.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import FilePicker from '../data/FilePicker.svelte';
  import ChangeList from './ChangeList.svelte';
  import FormatPanel from './FormatPanel.svelte';
  import { LivePreview, type Settings } from './preview.svelte';

  const { dataset, dropped, onclose }: { dataset: Dataset; dropped?: File; onclose: () => void } = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  let file = $state.raw(untrack(() => dropped));
  let mode = $state<'replace' | 'append'>('replace');
  let options: Settings = $state({});
  const consent = $state({ again: false, mergeColumns: false });

  const path = $derived(partsOf(dataset.path));
  const all = $derived({ ...options, ...(mode === 'append' ? { append: true, ...consent } : { replace: true }) });
  const live = new LivePreview(
    workbench.db,
    () => file,
    () => ({ ...all, dataset: path }),
  );
  const changes = $derived(live.activity.error ? undefined : live.value?.changes);

  function takeTypes(): void {
    const retyped = changes?.retyped.map(({ name, to }) => [name, typeName(to)] as const) ?? [];
    options.types = { ...options.types, ...Object.fromEntries(retyped) };
  }

  const update = (): Promise<boolean> =>
    activity.run(async (controls) => {
      if (!file) return;
      await (await workbench.db).addFile(path, file, { ...($state.snapshot(all) as Settings), ...controls });
      await workbench.catalog.refresh();
      workbench.reveal(dataset);
      workbench.tabs.glance(dataset.name, dataset.path);
    });
</script>

<Dialog title="Update {dataset.name}{file ? ` from ${file.name}` : ''}" wide {activity} onsubmit={update} {onclose}>
  {#if !dropped}<p><FilePicker takes="a file" onpick={([picked]) => (file = picked)} /></p>{/if}
  <Choice label="What to do" choices={{ replace: 'Replace its rows', append: 'Append to them' }} bind:value={mode} />
  {#if changes}
    <ChangeList {changes} />
    {#if changes.refusal}<p class="failure box" role="alert">{changes.refusal}</p>{/if}
    {#if mode === 'replace' && changes.refusal && changes.retyped.length > 0}
      <p><button type="button" onclick={takeTypes}>Use the file's types</button></p>
    {/if}
    {#if mode === 'append' && changes.added.length + changes.missing.length > 0}
      <label class="tick">
        <input type="checkbox" bind:checked={consent.mergeColumns} />Keep the columns of both, with NULL where rows lack
        one
      </label>
    {/if}
    {#if mode === 'append' && changes.repeats}
      <label class="tick"><input type="checkbox" bind:checked={consent.again} />Append the same file again</label>
    {/if}
  {/if}
  {#if file}
    <h3 class="caption">How the file is read</h3>
    <FormatPanel bind:options {live} />
  {/if}
  {#snippet actions()}
    <button
      class={changes?.broken.length ? 'destructive' : 'primary'}
      disabled={live.stale || !changes || !!changes.refusal}
    >
      {mode === 'replace' ? 'Replace' : 'Append'}
    </button>
  {/snippet}
</Dialog>
