<!-- @component The items of a list, a struct or a map. A branch is drawn only once it is opened. -->
<script lang="ts">
  import { SvelteMap } from 'svelte/reactivity';
  import { compactText, countOf, itemOf, type Shown } from './nested-text';
  import ValueTree from './ValueTree.svelte';

  const STEP = 100;
  /** About this many lines start open. */
  const FIRST_LINES = 40;

  const { parent, lines = FIRST_LINES }: { parent: Shown; lines?: number } = $props();

  let limit = $state(STEP);
  const toggled = new SvelteMap<number, boolean>();
  const count = $derived(countOf(parent));
  const items = $derived(Array.from({ length: Math.min(count, limit) }, (_, index) => itemOf(parent, index)));
  const share = $derived((lines - count) / items.filter(countOf).length);
</script>

<ul>
  {#each items as item, index (index)}
    {const isOpen = $derived(toggled.get(index) ?? countOf(item) <= share)}
    <li>
      {#if countOf(item)}
        <details open={isOpen} ontoggle={({ currentTarget }) => toggled.set(index, currentTarget.open)}>
          <summary>
            <span class="label">{item.label}</span>
            {#if !isOpen}<span class="preview">{compactText(item)}</span>{/if}
          </summary>
          {#if isOpen}<ValueTree parent={item} lines={share} />{/if}
        </details>
      {:else}
        <p>
          <span class="label">{item.label}</span> <span class={{ null: item.value === null }}>{compactText(item)}</span>
        </p>
      {/if}
    </li>
  {/each}
  {#if count > limit}
    <li>
      <button onclick={() => (limit += 10 * STEP)}>Show more ({(count - limit).toLocaleString('en')} left)</button>
    </li>
  {/if}
</ul>

<style>
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  details > :global(ul) {
    margin-left: 3px;
    padding-left: 12px;
    border-left: 1px solid var(--line);
  }
  summary {
    display: block;
    overflow: hidden;
    outline-offset: -2px;
    text-overflow: ellipsis;
    white-space: nowrap;
    cursor: pointer;
  }
  summary::before {
    display: inline-block;
    width: 14px;
    color: var(--muted);
    content: '▸' / '';
  }
  [open] > summary::before {
    content: '▾' / '';
  }
  summary:hover {
    background: var(--hover);
  }
  p {
    padding-left: 14px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .label {
    color: var(--accent);
  }
  p .label::after {
    color: var(--muted);
    content: ':';
  }
  .preview,
  .null {
    color: var(--muted);
  }
  .null {
    font-style: italic;
  }
  button {
    margin: 4px 14px;
  }
</style>
