<!-- @component CodeMirror, which completes the names in the lesson's workspace. -->
<script lang="ts">
  import type { EditorView } from '@codemirror/view';
  import { onMount } from 'svelte';
  import type { Dataset } from '../../catalog/items';
  import { readCatalog } from '../../catalog/read';
  import { createEditor, setText } from '../../query/editor';
  import { functionsOf } from '../../query/functions';
  import { getSession } from '../session.svelte';

  const { text, onchange, onrun }: { text: string; onchange: (text: string) => void; onrun?: () => void } = $props();
  const session = getSession();

  let parent: HTMLElement;
  let view = $state.raw<EditorView>();
  let datasets: readonly Dataset[] = [];
  const opened = $derived(session.isReady ? Promise.resolve(session.db) : undefined);

  onMount(() => {
    const functions = async () => (opened ? functionsOf(opened) : []);
    view = createEditor(parent, undefined, { text, datasets: () => datasets, functions, onChange: onchange });
    return () => view?.destroy();
  });
  $effect(() => view && setText(view, text));

  /** Completion does without names if they cannot be read. */
  async function readNames(): Promise<void> {
    const [read] = await Promise.allSettled([opened?.then(readCatalog)]);
    if (read.status === 'fulfilled') datasets = read.value?.datasets ?? [];
  }
</script>

<div
  bind:this={parent}
  onfocusin={readNames}
  onkeydowncapture={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && onrun?.()}
></div>

<style>
  div:focus-within {
    box-shadow: -2px 0 var(--accent);
  }
  div :global(.cm-editor) {
    max-height: var(--tallest);
  }
  div :global(.cm-editor .cm-gutters) {
    background: none;
  }
</style>
