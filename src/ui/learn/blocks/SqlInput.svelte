<!-- @component The editor of a passage of SQL, with a button for each of its alternatives. -->
<script lang="ts">
  import type { Editable, Query } from '../format/lesson';
  import { getSession } from '../session.svelte';
  import { Sight } from './sight.svelte';

  interface Props {
    passage: Editable & Partial<Query>;
    onedit?: () => void;
    /** For Ctrl+Enter, and for choosing an alternative. */
    onrun?: () => void;
  }

  const { passage, onedit, onrun }: Props = $props();
  const session = getSession();
  const text = $derived(session.notebook.textOf(passage));
  const sight = new Sight(session);

  /** Editors take long to make, so those off screen wait until the lesson has started. */
  let loading = $state.raw<Promise<typeof import('./SqlEditor.svelte')>>();
  $effect(() => {
    if (sight.isInView || sight.revision >= 0) loading ??= import('./SqlEditor.svelte');
  });

  function write(next: string): void {
    if (next === text) return;
    session.notebook.write(passage, next);
    onedit?.();
  }

  function choose(next: string): void {
    write(next);
    onrun?.();
  }
</script>

<div class="text" {@attach sight.watch}>
  {#await loading}
    <pre aria-busy="true">{text}</pre>
  {:then editor}
    {#if editor}<editor.default {text} onchange={write} {onrun} />{:else}<pre>{text}</pre>{/if}
  {:catch}
    <p class="empty" role="alert">The editor could not be loaded. Check the connection, and reload the page.</p>
  {/await}
</div>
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
    --tallest: 340px;
    padding-right: 4px;
  }
  /* It takes the room that the editor will. */
  pre {
    max-height: var(--tallest);
    padding: 10px 2px 10px 40px;
    overflow: hidden;
    font: 1em / 20px var(--mono);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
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
