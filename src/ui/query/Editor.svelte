<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import type { EditorView } from '@codemirror/view';
  import { onMount } from 'svelte';
  import { asLochanError } from '../activity.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { createEditor, markProblem, setText } from './editor';
  import { functionsOf } from './functions';
  import { problemOf, type Problem, type Tab } from './tab.svelte';

  const { tab, notice }: { tab: Tab; notice?: string } = $props();
  const workbench = getWorkbench();
  const { catalog, tabs, started } = workbench;
  const PAUSE_MILLIS = 400;
  const NOT_KEPT = 'The browser has no room for this tab, so a reload would lose it. Save the query.';

  let parent: HTMLElement;
  let view = $state.raw<EditorView>();
  let checked = $state.raw<{ readonly text: string; readonly problem?: Problem }>();
  const text = $derived(tab.sheet.text);
  const found = $derived(checked?.text === text && !tab.failure ? checked.problem : undefined);
  /** A name that is being completed is not wrong yet. */
  const typo = $derived(found?.span.end === tab.completingAt ? undefined : found);
  // Where nothing is stored, the whole page says so.
  const isAtRisk = $derived(!tab.isKept && workbench.storage === 'indexeddb');
  const message = $derived(notice ?? typo?.message ?? (isAtRisk ? NOT_KEPT : undefined));

  onMount(() => {
    const own = tab;
    const made = createEditor(parent, own.editorState, {
      text,
      datasets: () => catalog.listed,
      functions: () => functionsOf(started),
      onChange: (text) => text !== own.sheet.text && own.edit({ text }),
      onSelect: (span) => (own.selection = span),
      onCompleting: (position) => (own.completingAt = position),
    });
    if (tabs.wantsFocus) made.focus();
    tabs.wantsFocus = false;
    view = made;
    return () => {
      own.editorState = made.state;
      made.destroy();
    };
  });

  const noteUse = (): unknown => (tabs.usedAt = performance.now());

  async function check(text: string): Promise<void> {
    const error = await started.then((db) => db.check(text)).then(() => undefined, asLochanError);
    checked = { text, problem: problemOf(error) };
  }

  $effect(() => {
    // A change of the catalog may make a name right or wrong.
    void catalog.datasets;
    const timer = setTimeout(check, PAUSE_MILLIS, text);
    return () => clearTimeout(timer);
  });
  $effect(() => view && setText(view, text));
  $effect(() => view && markProblem(view, tab.failure ?? typo, tab.failure !== undefined));
</script>

<div class="editor" onfocusin={noteUse} onkeydowncapture={noteUse}>
  <div class="text" bind:this={parent}></div>
  <p role="status">
    {#if message}<CircleAlert size={13} /><span class="clipped" title={message}>{message}</span>{/if}
  </p>
</div>

<style>
  .editor {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .text {
    flex: 1;
    min-height: 0;
  }
  p:has(span) {
    display: flex;
    align-items: center;
    gap: 6px;
    padding: 3px 12px 5px;
    color: var(--danger);
    font-size: 12px;
  }
</style>
