<!-- @component SQL's result as a table or a chart, and in a cell the SQL too. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Lochan } from '../../client';
  import { Activity, complete } from '../activity.svelte';
  import Lazy from '../controls/Lazy.svelte';
  import Progress from '../controls/Progress.svelte';
  import { Pages } from '../grid/pages.svelte';
  import { Whole } from '../results/whole';
  import type { Embed, Loaded } from './embed.svelte';
  import { onlyReads } from '../statement-effects';
  import type { SubjectOf } from './options';

  const { embed, db, loaded, subject }: { embed: Embed; db: Lochan; loaded: Loaded; subject: SubjectOf<'sql'> } =
    $props();
  const { mode } = $derived(subject);
  const { engine, options } = $derived(loaded);
  const ROW_LIMIT = 100_000;

  const activity = new Activity();
  let whole = $state.raw<Whole>();
  let ran: typeof subject | undefined;

  async function run(sql: string): Promise<void> {
    if (!onlyReads(sql)) engine.pin();
    await activity.run(async (controls) => {
      const { job, profile } = await complete(db, sql, controls, { rowLimit: ROW_LIMIT, label: 'Embed' });
      const pages = await Pages.open(job, profile);
      if (controls.signal.aborted) return pages.release();
      whole?.pages.release();
      whole = new Whole(Promise.resolve(db), pages, sql, profile.partial.at(0));
    });
  }

  // New data has a query run again, but never a statement that changes something.
  $effect(() => {
    const [next] = [subject, engine.revision];
    if (next.sql.trim() && (next !== ran || onlyReads(next.sql))) untrack(() => run(next.sql));
    ran = next;
  });
</script>

{#if mode === 'sql'}
  <Lazy
    load={() => import('./SqlCell.svelte')}
    {db}
    text={embed.draft ?? subject.sql}
    readonly={options.readonly}
    onedit={(text) => (embed.draft = text)}
    onrun={(sql) => embed.change({ ...subject, sql })}
  />
{/if}
{#if activity.running}<div class="running"><Progress {activity} label="Running" /></div>{/if}
{#if activity.error}
  <p class="failure box" role="alert">{activity.error.message}</p>
{:else if whole?.fields.length === 0}
  <p class="empty" role="status">Done. This statement returns no rows.</p>
{:else if whole && mode === 'chart'}
  <Lazy load={() => import('./SqlChart.svelte')} {whole} kind={options.kind} />
{:else if whole}
  {#key whole}<Lazy load={() => import('./SqlTable.svelte')} {whole} grows={!!options.height} />{/key}
{/if}

<style>
  .running {
    position: absolute;
    z-index: 2;
    inset: auto 8px 4px;
    background: var(--surface);
  }
  .failure {
    margin: 12px;
  }
</style>
