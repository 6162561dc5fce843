<!-- @component A dimension's top values. Choosing some filters everything else. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Minus from '@lucide/svelte/icons/minus';
  import X from '@lucide/svelte/icons/x';
  import { stepFocus } from '../../controls/focus';
  import { draggable } from '../bars/drag.svelte';
  import { formatAmount } from '../model/formats';
  import { ask } from '../queries/answer';
  import { leaderboardQuestion } from '../queries/question';
  import type { Source } from '../queries/source';
  import { chosenValues, withValueToggled } from '../state/edits';
  import type { View } from '../state/view';
  import { isAbsent, keyText, labelOf } from '../state/wording';
  import { Watch } from '../watch.svelte';
  import Change from './Change.svelte';
  import { Sheet } from './sheet';
  import Waiting from './Waiting.svelte';
  import { SheetWatch } from './watch-sheet.svelte';

  const { source, view, name, onchange }: { source: Source; view: View; name: string; onchange: (view: View) => void } =
    $props();

  let length = $state(6);
  const label = $derived(labelOf(source.model.dimensions, name));
  const chosen = $derived(chosenValues(view.filters, name));
  const own = $derived({ ...view, measures: view.measures.slice(0, 1) });

  const watch = new SheetWatch(
    () => source,
    () => own,
    () => leaderboardQuestion(view, name, length),
  );
  const sheet = $derived(watch.sheet);
  const top = $derived(sheet?.answer.rows.root.children.map(({ path: [key] }) => key) ?? []);

  /** Chosen values that are not among the top are listed after them, so that they can be unchosen. */
  const strays = $derived(watch.answer ? (chosen?.values.filter((key) => !top.includes(key)).slice(0, 20) ?? []) : []);
  const strayWatch = new Watch(
    () => source,
    () => strays.length > 0 && { ...leaderboardQuestion(view, name, strays.length), values: strays },
    async (question, source, signal) => {
      if (!question) return undefined;
      const filters = [...question.filters, { kind: 'values' as const, dimension: name, values: question.values }];
      return new Sheet(
        { ...own, percent: undefined },
        await ask({ ...question, filters, withoutTotal: true }, source, signal),
      );
    },
  );

  const sizeOf = (from: Sheet | undefined, key: (typeof top)[number]): number =>
    Math.abs(Number(from?.amount({ row: [key], column: [] }, from.figures[0]))) || 0;
  const greatest = $derived(Math.max(...top.map((key) => sizeOf(sheet, key))));
</script>

<section aria-label="Top {label}" aria-busy={watch.isBusy} data-item>
  <header {...draggable({ role: 'dimension', name })}>
    <h3 class="clipped">{label}</h3>
    <span class="detail clipped">{sheet?.figures[0].label}</span>
    <button
      class="quiet"
      aria-label="Unpin {label}"
      onclick={() => onchange({ ...view, pins: view.pins.filter((pin) => pin !== name) })}
    >
      <X size={13} />
    </button>
  </header>
  <Waiting {watch} />
  {#if sheet && !watch.activity.error}
    <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
    <ul onkeydown={(event) => stepFocus(event, [...event.currentTarget.querySelectorAll('button')])}>
      {#each [...top, ...strays] as key, index (index)}
        {const from = $derived(index < top.length ? sheet : strayWatch.isCurrent ? strayWatch.answer : undefined)}
        {const place = $derived({ row: [key], column: [] })}
        {const isChosen = $derived(!!chosen?.values.includes(key))}
        <li>
          <button
            class={['plain', { out: chosen && isChosen === !!chosen.exclude }]}
            style:--share="{(100 * sizeOf(from, key)) / greatest || 0}%"
            aria-pressed={isChosen}
            tabindex={index ? -1 : 0}
            onclick={() => onchange(withValueToggled(view, name, key))}
          >
            {#if isChosen}{#if chosen?.exclude}<Minus size={13} />{:else}<Check size={13} />{/if}{/if}
            <span class={['name', 'clipped', { absent: isAbsent(key) }]} title={keyText(key)}>{keyText(key)}</span>
            {#if from}
              {const [figure] = $derived(from.figures)}
              <span>{formatAmount(from.amount(place, figure), figure.format)}</span>
              {#if figure.hasShare}<small>{formatAmount(from.share(place, figure), 'percent')}</small>{/if}
              {#if from.isCompared}<small><Change sheet={from} {place} {figure} /></small>{/if}
            {/if}
          </button>
        </li>
      {:else}
        <li class="detail">No rows</li>
      {/each}
    </ul>
    {#if sheet.answer.rows.root.isCut && length < 200}
      <button class="quiet more" aria-label="More of {label}" onclick={() => (length *= 3)}>More</button>
    {/if}
  {/if}
</section>

<style>
  section {
    --bar: var(--accent-wash);
    position: relative;
    min-width: 0;
    min-height: 56px;
  }
  header {
    display: flex;
    align-items: center;
    gap: 6px;
    padding-left: 8px;
    cursor: grab;
  }
  h3 {
    flex: 1 0 40%;
    font-size: 13px;
    font-weight: 600;
  }
  li.detail {
    padding: 2px 8px;
  }
  li button.plain {
    display: flex;
    border-radius: 0;
    background: linear-gradient(var(--bar) 0 0) left / var(--share) calc(100% - 2px) no-repeat;
  }
  li button.plain:hover {
    background-color: var(--hover);
  }
  @media (pointer: fine) {
    li button.plain {
      min-height: 24px;
    }
  }
  [aria-pressed='true']:not(.out) {
    font-weight: 600;
  }
  .out {
    color: var(--muted);
    --bar: var(--hover);
  }
  .name {
    flex: 1;
  }
  small {
    min-width: 46px;
    color: var(--muted);
    font-size: 11px;
    text-align: right;
  }
  button.more {
    padding: 0 8px;
    font-size: 12px;
  }
</style>
