<!-- @component The steps of curation so far. Any of them can be gone back to. -->
<script lang="ts">
  import Redo from '@lucide/svelte/icons/redo-2';
  import Undo from '@lucide/svelte/icons/undo-2';
  import X from '@lucide/svelte/icons/x';
  import type { Rewrite, Steps } from './steps.svelte';

  const { steps, onrewrite }: { steps: Steps; onrewrite: Rewrite } = $props();
  const { all, at } = $derived(steps);

  let list = $state<HTMLElement>();
  $effect(() => {
    const current = list?.children[at];
    if (list && current instanceof HTMLElement)
      list.scrollLeft = current.offsetLeft + current.offsetWidth - list.clientWidth;
  });
</script>

{#if all.length > 1}
  <div role="group" aria-label="Steps">
    <button
      class="quiet"
      aria-label="Undo"
      title="Undo"
      disabled={at === 0}
      onclick={() => steps.goTo(at - 1, onrewrite)}
    >
      <Undo size={14} />
    </button>
    <button
      class="quiet"
      aria-label="Redo"
      title="Redo"
      disabled={at === all.length - 1}
      onclick={() => steps.goTo(at + 1, onrewrite)}
    >
      <Redo size={14} />
    </button>
    <ol bind:this={list}>
      {#each all as { label, sql }, index (index)}
        <li>
          <button
            class={['quiet', { undone: index > at }]}
            aria-current={index === at ? 'step' : undefined}
            title={sql}
            onclick={() => steps.goTo(index, onrewrite)}
          >
            <span class="clipped">{label}</span>
          </button>
        </li>
      {/each}
    </ol>
    <button class="quiet" aria-label="Forget the steps" title="Forget the steps" onclick={() => steps.forget()}>
      <X size={14} />
    </button>
  </div>
{/if}

<style>
  div,
  ol,
  li {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
  }
  div {
    padding: 0 8px;
    border-bottom: 1px solid var(--line);
    font-size: 12px;
  }
  ol {
    position: relative;
    flex: 1;
    overflow-x: auto;
    padding: 4px;
    scrollbar-width: thin;
  }
  li + li::before {
    color: var(--muted);
    padding: 0 2px;
    content: '›' / '';
  }
  li button {
    max-width: 260px;
    padding: 0 8px;
  }
  li button.quiet[aria-current] {
    background: var(--accent-wash);
    color: var(--text);
    font-weight: 600;
  }
  .undone {
    text-decoration: line-through;
  }
</style>
