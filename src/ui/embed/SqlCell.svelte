<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import type { EditorView } from '@codemirror/view';
  import { onMount } from 'svelte';
  import type { Lochan } from '../../client';
  import type { Dataset } from '../catalog/items';
  import { readCatalog } from '../catalog/read';
  import { functionsOf } from '../query/functions';

  interface Props {
    db: Lochan;
    text: string;
    readonly: boolean;
    onedit: (text: string) => void;
    onrun: (sql: string) => void;
  }

  const { db, text, readonly, onedit, onrun }: Props = $props();

  let parent = $state<HTMLElement>();
  let editor = $state.raw<{ view: EditorView; setText: (view: EditorView, text: string) => void }>();
  let datasets: readonly Dataset[] = [];

  async function edit(within: HTMLElement): Promise<void> {
    const { createEditor, setText } = await import('../query/editor');
    const opened = Promise.resolve(db);
    const view = createEditor(within, undefined, {
      text,
      datasets: () => datasets,
      functions: () => functionsOf(opened),
      onChange: onedit,
    });
    editor = { view, setText };
  }

  onMount(() => {
    if (parent) void edit(parent);
    return () => editor?.view.destroy();
  });
  $effect(() => editor?.setText(editor.view, text));

  /** Completion does without names if the workers have gone. */
  async function readNames(): Promise<void> {
    const [read] = await Promise.allSettled([readCatalog(db)]);
    if (read.status === 'fulfilled') datasets = read.value.datasets;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) onrun(text);
  }
</script>

<svelte:window {onkeydown} />

<div class="cell">
  {#if readonly}<pre>{text}</pre>{:else}<div class="text" bind:this={parent} onfocusin={readNames}></div>{/if}
  <button class="primary" aria-keyshortcuts="Control+Enter Meta+Enter" onclick={() => onrun(text)}>
    <Play size={12} fill="currentColor" />Run
  </button>
</div>

<style>
  .cell {
    display: flex;
    flex: none;
    align-items: start;
    border-bottom: 1px solid var(--line);
  }
  .text,
  pre {
    flex: 1;
    min-width: 0;
  }
  .text :global(.cm-editor) {
    max-height: 260px;
  }
  pre {
    padding: 10px 12px;
    font: 13px / 20px var(--mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  button {
    margin: 6px;
  }
</style>
