<!-- @component The editor of a passage of SQL, with a button for each of its alternatives. -->
<script lang="ts">
  import type { EditorView } from '@codemirror/view';
  import { onMount } from 'svelte';
  import type { Dataset } from '../../catalog/items';
  import { readCatalog } from '../../catalog/read';
  import { createEditor, setText } from '../../query/editor';
  import { functionsOf } from '../../query/functions';
  import type { Editable, Query } from '../format/lesson';
  import { getSession } from '../session.svelte';

  interface Props {
    passage: Editable & Partial<Query>;
    onedit?: () => void;
    /** For Ctrl+Enter, and for choosing an alternative. */
    onrun?: () => void;
  }

  const { passage, onedit, onrun }: Props = $props();
  const session = getSession();
  const text = $derived(session.notebook.textOf(passage));

  let parent: HTMLElement;
  let view = $state.raw<EditorView>();
  let datasets: readonly Dataset[] = [];
  const opened = $derived(session.isReady ? Promise.resolve(session.db) : undefined);

  function write(next: string): void {
    if (next === text) return;
    session.notebook.write(passage, next);
    onedit?.();
  }

  onMount(() => {
    const functions = async () => (opened ? functionsOf(opened) : []);
    view = createEditor(parent, undefined, { text, datasets: () => datasets, functions, onChange: write });
    return () => view?.destroy();
  });
  $effect(() => view && setText(view, text));

  /** Completion does without names if they cannot be read. */
  async function readNames(): Promise<void> {
    const [read] = await Promise.allSettled([opened?.then(readCatalog)]);
    if (read.status === 'fulfilled') datasets = read.value?.datasets ?? [];
  }

  function choose(next: string): void {
    write(next);
    onrun?.();
  }
</script>

<div
  class="text"
  bind:this={parent}
  onfocusin={readNames}
  onkeydowncapture={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && onrun?.()}
></div>
{#if passage.alternatives?.length}
  <div class="tries">
    <span class="caption">Try</span>
    {#each passage.alternatives as alternative (alternative.label)}
      <button aria-pressed={alternative.text === text} onclick={() => choose(alternative.text)}>
        {alternative.label}
      </button>
    {/each}
  </div>
{/if}

<style>
  .text {
    padding-right: 4px;
  }
  .text:focus-within {
    box-shadow: -2px 0 var(--accent);
  }
  .text :global(.cm-editor) {
    max-height: 340px;
  }
  .text :global(.cm-editor .cm-gutters) {
    background: none;
  }
  .tries {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
    padding: 0 14px 12px;
  }
  button {
    min-height: 24px;
    border-color: var(--line);
    border-radius: 12px;
    font-size: 12px;
    white-space: normal;
  }
  button[aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>
