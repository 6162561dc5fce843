<script lang="ts">
  import type { EditorView } from '@codemirror/view';
  import { onMount } from 'svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { createEditor, markError } from './editor';

  const { query, catalog } = getWorkbench();

  let parent: HTMLElement;
  let view = $state.raw<EditorView>();
  const error = $derived(query.errorInText);

  onMount(() => {
    view = createEditor(parent, {
      text: query.text,
      datasets: () => catalog.datasets,
      onChange: (text) => (query.text = text),
    });
    return () => view?.destroy();
  });

  $effect(() => view && markError(view, error));
</script>

<div bind:this={parent}></div>

<style>
  div {
    height: 100%;
  }
</style>
