<script lang="ts">
  import { untrack } from 'svelte';
  import Dialog from '../controls/Dialog.svelte';
  import { firstOf, type Import } from '../data/imports.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import FormatPanel from './FormatPanel.svelte';
  import { LivePreview, type Settings } from './preview.svelte';

  const { entry, onclose }: { entry: Import; onclose: () => void } = $props();
  const { db, imports } = getWorkbench();

  let options: Settings = $state(untrack(() => ({ ...entry.options })));
  const live = new LivePreview(
    db,
    () => firstOf(entry.origin),
    () => options,
  );
</script>

<Dialog title="How to read {entry.source}" wide {onclose}>
  <FormatPanel bind:options {live} />
  {#if entry.added}<p class="detail">This replaces the rows of {entry.name}.</p>{/if}
  {#snippet actions()}
    <button class="primary" onclick={() => imports.run(entry, $state.snapshot(options) as Settings)}>Read again</button>
  {/snippet}
</Dialog>
