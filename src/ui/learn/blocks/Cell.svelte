<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import SquareTerminal from '@lucide/svelte/icons/square-terminal';
  import { untrack } from 'svelte';
  import { Activity } from '../../activity.svelte';
  import Progress from '../../controls/Progress.svelte';
  import Flame from '../../reflections/Flame.svelte';
  import { altersData, onlyReads } from '../../statement-effects';
  import type { CellBlock } from '../format/lesson';
  import { blame, mistakeText } from '../format/mistakes';
  import { resultOf, type Result } from '../result';
  import { getSession } from '../session.svelte';
  import Restore from './Restore.svelte';
  import ResultRows from './ResultRows.svelte';
  import { Sight } from './sight.svelte';
  import SqlInput from './SqlInput.svelte';

  const { block }: { block: CellBlock } = $props();
  const { query } = $derived(block);
  const session = getSession();
  const sight = new Sight(session);
  const LIMITS = { rowLimit: 100_000, kept: 100 };

  const activity = new Activity();
  let result = $state.raw<Result>();
  let ran: string | undefined;
  let isAsWritten = $state(false);

  const isTeachers = (sql: string): boolean => [query, ...query.alternatives].some(({ text }) => text === sql);

  async function run(sql = session.notebook.textOf(query)): Promise<void> {
    if (!session.isReady) return;
    ran = sql;
    isAsWritten = sql === query.text && session.isUntouched;
    await activity.run(async (controls) => {
      await session.settled();
      const next = await resultOf(session.db, sql, controls, LIMITS);
      if (!controls.signal.aborted) result = next;
    });
    if (!onlyReads(sql)) session.noteChange({ altersData: !isTeachers(sql) && altersData(sql) });
  }

  // New data has a query run again, but never a statement that changes something.
  $effect(() => {
    if (sight.revision < 0) return;
    untrack(() => {
      const sql = ran ?? (block.isManual ? '' : session.notebook.textOf(query));
      if (sql.trim() && onlyReads(sql)) void run(sql);
    });
  });

  const failure = $derived(
    activity.failure && isAsWritten ? mistakeText(blame(activity.error, query)) : activity.error?.message,
  );
  const used = $derived(result?.profile.reflections.filter(({ outcome }) => outcome === 'used') ?? []);
</script>

<section class="card" aria-label={block.title} aria-busy={activity.running || sight.isBehind} {@attach sight.watch}>
  <div class="top">
    <SquareTerminal size={15} /><strong>{block.title}</strong>
    <Restore parts={[query]} />
    <button
      class="primary"
      aria-keyshortcuts="Control+Enter Meta+Enter"
      disabled={!session.isReady}
      onclick={() => run()}
    >
      <Play size={12} fill="currentColor" />Run
    </button>
  </div>
  <SqlInput passage={query} onrun={run} />
  <div class="inside">
    {#if failure}
      <p class="failure box" role="alert">{failure}</p>
    {:else if result?.fields.length === 0}
      <p class="detail" role="status">Done. This statement returns no rows.</p>
    {:else if result}
      <ResultRows label="Result" {result} />
      {#if used.length > 0}<p class="detail"><Flame /> From {used.map(({ name }) => name).join(', ')}</p>{/if}
    {/if}
  </div>
  {#if activity.running}<div class="wait"><Progress {activity} label="Running" /></div>{/if}
</section>

<style>
  .inside {
    border-top: 1px solid var(--line);
  }
</style>
