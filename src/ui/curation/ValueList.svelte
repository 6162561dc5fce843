<!-- @component A column's commonest values, to search and to tick. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { quoteString } from '../../sql/names';
  import { Activity } from '../activity.svelte';
  import { commonest, type Frequent } from '../results/distribution';
  import ValueText from '../results/ValueText.svelte';
  import type { Whole } from '../results/whole';

  let {
    whole,
    column,
    values = $bindable(),
  }: { whole: Whole; column: number; values: readonly (string | null)[] } = $props();

  const MOST_LISTED = 100;
  const activity = new Activity();

  let words = $state('');
  let found = $state.raw<readonly Frequent[]>();
  $effect(() => {
    const where = words ? `contains(lower(CAST(x AS VARCHAR)), lower(${quoteString(words)}))` : undefined;
    untrack(() =>
      activity.run(async ({ signal }) => {
        const listed = await commonest(whole, column, MOST_LISTED, signal, where);
        if (!signal.aborted) found = listed;
      }),
    );
    return () => activity.cancel();
  });

  const toggle = (text: string | null): unknown =>
    (values = values.includes(text) ? values.filter((other) => other !== text) : [...values, text]);
</script>

<div class="line">
  <input type="search" aria-label="Find values" placeholder="Find values" bind:value={words} />
  <span class="detail">
    {values.length} ticked{found?.length === MOST_LISTED ? `. The ${MOST_LISTED} commonest are listed.` : ''}
  </span>
</div>
<div class="values" role="group" aria-label="Values">
  {#each found ?? [] as { text, count }, index (index)}
    <label class="tick">
      <input type="checkbox" bind:checked={() => values.includes(text), () => toggle(text)} />
      <ValueText {text} />
      <span class="detail count">{count.toLocaleString('en')}</span>
    </label>
  {:else}
    <p class={activity.error ? 'failure' : 'detail'}>
      {activity.error?.message ?? (found ? 'No value has that in it.' : 'Counting…')}
    </p>
  {/each}
</div>

<style>
  .values {
    display: grid;
    grid-auto-rows: 24px;
    grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
    column-gap: 28px;
    height: 134px;
    overflow: auto;
    padding: 6px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .count {
    flex: none;
    margin-left: auto;
  }
</style>
