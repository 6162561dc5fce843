<script lang="ts">
  import { Activity } from '../activity.svelte';
  import Progress from '../controls/Progress.svelte';
  import { formatCount, formatRoughRows } from '../figures';
  import { link } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { compare, type Comparison, type Run } from './compare';
  import { formatMillis } from './wording';

  const { sql }: { sql: string } = $props();
  const { db } = getWorkbench();
  const activity = new Activity();
  $effect(() => () => activity.cancel());

  let comparison = $state.raw<Comparison>();

  function start(): void {
    comparison = undefined;
    void activity.run(async (controls) => (comparison = await compare(await db, sql, controls)));
  }

  function verdictOf({ fast, plain, answers }: Comparison): string {
    if (answers === 'different')
      return `The answers differ: ${formatCount(fast.rowCount, 'row')} with reflections, and ${plain.rowCount.toLocaleString('en')} without. A query may do that if it has random values, reads the clock, takes some of the rows that tie, or reads data that changed meanwhile.`;
    const digits = answers === 'close' ? ', but for the last digits of floating-point numbers' : '';
    const same = `The same ${formatCount(fast.rowCount, 'row')}${digits}.`;
    if (fast.used.length === 0) return `${same} No reflection was used this time.`;
    const ratio = plain.millis / Math.max(fast.millis, 0.1);
    return `${same} ${ratio < 1.05 ? 'No faster' : `${ratio.toLocaleString('en', { maximumSignificantDigits: 2 })} times as fast`} with reflections.`;
  }
</script>

{#snippet bar(words: string, { job, millis, rowsScanned }: Run, longest: number)}
  <a href={link(['jobs', job])}>{words}</a>
  <span class="track"><span style:width="{(100 * millis) / longest}%"></span></span>
  <span>{formatMillis(millis)} <span class="detail">{formatRoughRows(rowsScanned)} scanned</span></span>
{/snippet}

<div class="start">
  <button aria-disabled={activity.running} onclick={start}>Compare without reflections</button>
  {#if activity.running}<Progress {activity} label="Running both ways" />{/if}
</div>
{#if activity.failure}
  <p class="failure box" role="alert">{activity.failure}</p>
{/if}
<div role="status" aria-label="Comparison">
  {#if comparison}
    {const longest = $derived(Math.max(comparison.fast.millis, comparison.plain.millis))}
    <p class={{ troubled: comparison.answers === 'different' }}>{verdictOf(comparison)}</p>
    <div class="bars">
      {@render bar('With', comparison.fast, longest)}
      {@render bar('Without', comparison.plain, longest)}
    </div>
  {/if}
</div>

<style>
  .start {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 16px;
  }
  .bars {
    display: grid;
    grid-template-columns: auto minmax(40px, 420px) auto;
    align-items: center;
    justify-content: start;
    gap: 0 12px;
    margin-top: 4px;
    line-height: 24px;
  }
  .track span {
    display: block;
    min-width: 2px;
    height: 10px;
    border-radius: 2px;
    background: var(--accent);
  }
</style>
