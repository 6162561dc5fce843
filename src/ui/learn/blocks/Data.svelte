<script lang="ts">
  import Table2 from '@lucide/svelte/icons/table-2';
  import Progress from '../../controls/Progress.svelte';
  import { partsOf, type DataBlock } from '../format/lesson';
  import { getSession } from '../session.svelte';
  import Restore from './Restore.svelte';
  import SqlInput from './SqlInput.svelte';

  const { block }: { block: DataBlock } = $props();
  const session = getSession();
  const { notebook, reloading } = session;
  const MOST_LINES = 24;

  const follow = (): void => session.follow(block);
  const isStale = $derived(session.stale.has(block));
  const failure = $derived(isStale && !reloading.running ? reloading.error?.message : session.failures.get(block));
</script>

<section class="card" aria-label="Table {block.table}" aria-busy={isStale && reloading.running}>
  <div class="top">
    <Table2 size={15} /><strong>{block.table}</strong>
    <Restore parts={partsOf(block)} onrestore={follow} />
    <span class="badge">{block.format.toUpperCase()} · edit me</span>
  </div>
  {#if block.format === 'sql'}
    <SqlInput passage={block.body} onedit={follow} />
  {:else}
    {#each partsOf(block) as part (part.key)}
      {const text = $derived(notebook.textOf(part))}
      <textarea
        aria-label="{part === block.body ? 'Records' : 'Schema'} of {block.table}"
        rows={Math.min(text.split('\n').length, MOST_LINES)}
        wrap="off"
        spellcheck="false"
        autocapitalize="off"
        bind:value={() => text, (next) => (notebook.write(part, next), follow())}></textarea>
    {/each}
  {/if}
  {#if isStale && reloading.running}<div class="wait"><Progress activity={reloading} label="Loading" /></div>{/if}
  <div class="inside">
    {#if failure}
      <p class="failure box" role="alert">{failure}</p>
      <p class="detail">The table keeps the rows that it had.</p>
    {/if}
  </div>
</section>

<style>
  textarea {
    flex: auto;
    padding: 10px 14px;
    border: 0;
    border-radius: 0;
    background: none;
    font: 12px / 1.6 var(--mono);
    outline-offset: -2px;
    resize: none;
  }
  textarea + textarea {
    border-top: 1px solid var(--line);
  }
  .badge {
    margin-right: 6px;
  }
</style>
