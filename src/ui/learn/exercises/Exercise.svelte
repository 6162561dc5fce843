<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import PencilLine from '@lucide/svelte/icons/pencil-line';
  import { Activity } from '../../activity.svelte';
  import Progress from '../../controls/Progress.svelte';
  import Outcomes from '../../reflections/Outcomes.svelte';
  import Prose from '../blocks/Prose.svelte';
  import Restore from '../blocks/Restore.svelte';
  import ResultRows from '../blocks/ResultRows.svelte';
  import SqlInput from '../blocks/SqlInput.svelte';
  import type { ExerciseBlock } from '../format/lesson';
  import { isSolved } from '../notebook.svelte';
  import { getSession } from '../session.svelte';
  import { mark, type Marking } from './mark';

  const { block }: { block: ExerciseBlock } = $props();
  const session = getSession();
  const { notebook } = session;

  const activity = new Activity();
  const sql = $derived(notebook.textOf(block.start));
  /** The last check. Its rows stay in view while the answer is mended, but not its verdict. */
  let checked = $state.raw<{ readonly sql: string; readonly marking?: Marking }>();
  const marking = $derived(checked?.marking);
  const fault = $derived(activity.failure ?? marking?.fault);

  async function check(): Promise<void> {
    if (!session.isReady) return;
    const given = sql;
    checked = undefined;
    await activity.run(async (controls) => {
      let found: Marking | undefined;
      try {
        await session.settled();
        found = await mark(session, block, given, controls);
      } finally {
        if (!controls.signal.aborted) {
          checked = { sql: given, marking: found };
          notebook.record(block, given, !found || found.fault ? 'wrong' : session.isAltered ? 'altered' : 'correct');
        }
      }
    });
  }
</script>

<section class="card" aria-label="Exercise {block.number}" aria-busy={activity.running}>
  <div class="top">
    <PencilLine size={15} /><strong>Exercise {block.number}</strong>
    {#if block.isOrdered}<span class="badge">Order matters</span>{/if}
    {#if isSolved(notebook.standingOf(block))}<span class="badge good">Solved</span>{/if}
    <Restore parts={[block.start]} />
    <button class="primary" aria-keyshortcuts="Control+Enter Meta+Enter" disabled={!session.isReady} onclick={check}>
      Check
    </button>
  </div>
  <div class="inside task">
    <Prose html={block.taskHtml} />
    {#if block.hintHtml}
      <details>
        <summary>Hint</summary>
        <Prose html={block.hintHtml} />
      </details>
    {/if}
  </div>
  <SqlInput passage={block.start} onrun={check} />
  <div role="status">
    {#if checked?.sql === sql && !activity.running}
      <p class={['verdict', { fault }]}>
        {#if fault}<strong>Not yet.</strong> {fault}{:else}<CircleCheck size={15} /> <strong>Correct.</strong>
          {#if notebook.standingOf(block) === 'altered'}That is on data that you have changed, and your exported answers
            say so.{/if}{/if}
      </p>
    {/if}
  </div>
  <div class="inside">
    {#if marking && marking.missing.length + marking.extra.length > 0}
      {const { missing, extra, reference, answer } = $derived(marking)}
      <div class="difference">
        {#each [{ label: 'Missing rows', result: reference, only: missing }, { label: 'Extra rows', result: answer, only: extra }] as side (side.label)}
          {#if side.only.length > 0}
            <div>
              <p class="caption">{side.label}</p>
              <ResultRows {...side} />
            </div>
          {/if}
        {/each}
      </div>
    {:else if marking}
      <ResultRows label="Your rows" result={marking.answer} />
      {#if block.mustAccelerate}<Outcomes outcomes={marking.answer.profile.reflections} ageless />{/if}
    {/if}
  </div>
  {#if activity.running}<div class="wait"><Progress {activity} label="Checking" /></div>{/if}
</section>

<style>
  .task {
    --prose: 15px;
    border-bottom: 1px solid var(--line);
  }
  details {
    --prose: 14px;
  }
  summary {
    width: fit-content;
    color: var(--accent);
    cursor: pointer;
  }
  .verdict {
    margin: 4px 14px 0;
    padding: 8px 12px;
    border-radius: var(--radius);
    background: var(--accent-wash);
    color: var(--accent);
    overflow-wrap: anywhere;

    & :global(svg) {
      vertical-align: -3px;
    }
  }
  .fault {
    background: var(--warning-wash);
    color: var(--warning);
  }
  section:not(:has(.inside:not(.task) > :global(*))) .verdict {
    margin-bottom: 14px;
  }
  .difference {
    display: flex;
    flex-wrap: wrap;
    gap: 16px;

    & > div {
      flex: auto;
      min-width: 40%;
    }
  }
</style>
