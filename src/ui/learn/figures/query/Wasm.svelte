<!-- @component The modules that a query ran, as text. -->
<script lang="ts">
  import type { CompiledModule, QueryInspection } from '../../../../client';
  import { formatBytes, formatCount } from '../../../figures';
  import { nameOf, particularsOf } from '../../../profile/wording';
  import Drawn from '../Drawn.svelte';
  import type { FigureProps } from '../figure.svelte';
  import { drawQuery } from './inspection';

  /** Splitting by it gives plain text, a loop's start and a SIMD instruction, in turn. */
  const MARKED = /(\bloop\b.*)|((?<=\()(?:v128|[if]\d+x\d+)\.\w+)/;

  const { workspace, sql }: FigureProps = $props();
  const drawing = drawQuery(() => ({ workspace, sql }));

  let chosen = $state<number>();
  let listing = $state<HTMLElement>();
  let latest: readonly string[] = [];
  /** The texts of the run before this one. */
  const earlier = $derived.by(() => {
    const before = latest;
    latest = drawing.value?.modules.map(({ text }) => text) ?? [];
    return before;
  });

  function titleOf({ functions, operator }: CompiledModule, { profile }: QueryInspection): string {
    const { operators, pipelines } = profile;
    if (operator === undefined) return `For the result: ${functions.join(', ')}`;
    const own = operators[operator];
    const pipeline = functions[0] === 'pipeline' && pipelines.find(({ operators }) => operators[0] === operator);
    if (!pipeline) return `For ${nameOf(own)}: ${functions.join(', ')}`;
    const table = own.kind === 'scan' ? ` ${particularsOf(own).split(' (')[0]}` : '';
    return pipeline.operators.map((id) => nameOf(operators[id]) + (id === operator ? table : '')).join(' → ');
  }

  /** The pipeline through which the most rows went. */
  function busiest({ modules, profile }: QueryInspection): number {
    const rows = modules.map(({ functions, operator }) =>
      functions[0] === 'pipeline' && operator !== undefined ? profile.operators[operator].rows : -1,
    );
    return rows.indexOf(Math.max(...rows));
  }

  const loopTops = (within: HTMLElement): number[] =>
    Array.from(within.querySelectorAll<HTMLElement>('.loop'), ({ offsetTop }) => offsetTop - 8);

  /** What comes before it only declares and loads variables. */
  const showFirstLoop = (within: HTMLElement): void => void (within.scrollTop = loopTops(within).at(0) ?? 0);

  function showNextLoop(): void {
    if (!listing) return;
    const tops = loopTops(listing);
    const { scrollTop, scrollHeight, clientHeight } = listing;
    const isAtEnd = scrollTop + clientHeight >= scrollHeight - 1;
    listing.scrollTop = (isAtEnd ? undefined : tops.find((top) => top > scrollTop + 1)) ?? tops.at(0) ?? 0;
  }
</script>

<Drawn {drawing}>
  {#snippet children(inspection)}
    {const { modules } = $derived(inspection)}
    {const place = $derived(chosen !== undefined && chosen < modules.length ? chosen : busiest(inspection))}
    {#if place >= 0}
      {const { text, bytes } = $derived(modules[place])}
      {const parts = $derived(text.split(MARKED))}
      {const countOf = $derived((kind: number) => parts.filter((part, index) => part && index % 3 === kind).length)}
      <div class="controls">
        <select aria-label="Module" bind:value={() => place, (value) => (chosen = value)}>
          {#each modules as module, index (index)}<option value={index}>{titleOf(module, inspection)}</option>{/each}
        </select>
        <button disabled={countOf(1) === 0} onclick={showNextLoop}>Next loop</button>
      </div>
      <p role="status">
        {formatBytes(bytes.length)}, with <span class="loop">{formatCount(countOf(1), 'loop')}</span> and
        <span class="simd">{formatCount(countOf(2), 'SIMD instruction')}</span>.
        {#if earlier.includes(text)}<span class="badge good">The same code as before your edit</span>{/if}
      </p>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls.) -->
      <!-- prettier-ignore -->
      <pre bind:this={listing} {@attach (element) => (void text, showFirstLoop(element))} role="group" aria-label="WebAssembly text" tabindex="0">{#each parts as part, index (index)}{#if index % 3 === 0}{part}{:else if part}<span class={index % 3 === 1 ? 'loop' : 'simd'}>{part}</span>{/if}{/each}</pre>
    {:else}
      <p class="empty">This query was answered without running any code.</p>
    {/if}
  {/snippet}
</Drawn>

<style>
  select {
    min-width: 0;
    max-width: 100%;
  }
  pre {
    position: relative;
    overflow: auto;
    height: 380px;
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--panel);
    font: 11.5px / 1.55 var(--mono);
  }
  .loop {
    color: var(--accent);
    font-weight: 600;
  }
  .simd {
    color: var(--literal);
    font-weight: 600;
  }
</style>
