<!-- @component A summary of each column, taken when it comes into view. It shows one result for life. -->
<script lang="ts">
  import { onDestroy } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import { typeName } from '../../core/types';
  import { asLochanError } from '../activity.svelte';
  import ColumnSummary from './ColumnSummary.svelte';
  import { summarize, type Summary } from './summary';
  import type { Whole } from './whole';

  const { whole, onreveal }: { whole: Whole; onreveal: (column: number) => void } = $props();

  /** Drawing a thousand columns at once would hold up the page. */
  const STEP = 40;

  /** Text says why there is none. */
  const summaries = new SvelteMap<number, Summary | string>();
  const controller = new AbortController();
  let wanted: number[] = [];
  let isWorking = false;
  let words = $state('');
  let limit = $state(STEP);
  const found = $derived(
    [...whole.fields.entries()].filter(([, { name }]) => name.toLowerCase().includes(words.trim().toLowerCase())),
  );

  /** One at a time, so that columns which were scrolled past cost nothing. */
  async function work(): Promise<void> {
    if (isWorking) return;
    isWorking = true;
    for (
      let column;
      !controller.signal.aborted && (column = wanted.find((next) => !summaries.has(next))) !== undefined;
    ) {
      summaries.set(
        column,
        await summarize(whole, column, controller.signal).catch((error) => asLochanError(error).message),
      );
    }
    isWorking = false;
  }

  const watch = (column: number) => (element: Element) => {
    const forget = (): unknown => (wanted = wanted.filter((other) => other !== column));
    const observer = new IntersectionObserver((entries) => {
      forget();
      if (!entries.at(-1)?.isIntersecting) return;
      wanted = [...wanted, column].sort((a, b) => a - b);
      if (column === found[limit - 1]?.[0]) limit += STEP;
      // Observers report in any order, and the topmost column should come first.
      setTimeout(work);
    });
    observer.observe(element);
    return () => (observer.disconnect(), forget());
  };

  onDestroy(() => controller.abort());
</script>

<section aria-label="Column summaries">
  {#if whole.fields.length > 8}<input
      type="search"
      aria-label="Find a column"
      placeholder="Find a column"
      bind:value={words}
    />{/if}
  {#if whole.isTruncated}<p class="detail">These cover all of the query's rows, not only those shown.</p>{/if}
  {#each found.slice(0, limit) as [column, { name, type }] (column)}
    {const summary = $derived(summaries.get(column))}
    <div role="group" aria-label={name} aria-busy={!summary} {@attach watch(column)}>
      <button class="quiet" title="Show it in the table" onclick={() => onreveal(column)}>
        <strong class="clipped">{name}</strong> <span class="clipped">{typeName(type)}</span>
      </button>
      {#if typeof summary === 'string'}
        <p class="failure">{summary}</p>
      {:else if summary}
        <ColumnSummary {summary} />
      {:else}
        <p class="detail waiting">Counting…</p>
      {/if}
    </div>
  {:else}
    <p class="empty">No column has that in its name.</p>
  {/each}
</section>

<style>
  section {
    flex: 0 0 280px;
    min-width: 0;
    overflow: auto;
    border-left: 1px solid var(--line);
    background: var(--panel);
  }
  input,
  section > .detail {
    width: calc(100% - 24px);
    margin: 8px 12px 0;
  }
  div {
    padding: 6px 12px 10px;
    border-bottom: 1px solid var(--line);
  }
  button.quiet {
    justify-content: space-between;
    width: calc(100% + 10px);
    margin: 0 -5px;
  }
  strong {
    color: var(--text);
    font-weight: 600;
  }
  span {
    flex-shrink: 9;
    font-size: 10px;
  }
  .waiting {
    height: 76px;
  }
  @container (max-width: 620px) {
    section {
      position: absolute;
      inset: 0;
      z-index: 2;
      border: 0;
    }
  }
</style>
