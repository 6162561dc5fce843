<!-- @component A step's controls, above a preview of its rows and its SQL that follows every change. -->
<script lang="ts">
  import { onDestroy, untrack, type Snippet } from 'svelte';
  import { Activity, asLochanError } from '../activity.svelte';
  import Choice from '../controls/Choice.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import Progress from '../controls/Progress.svelte';
  import Grid from '../grid/Grid.svelte';
  import type { Pages } from '../grid/pages.svelte';
  import { HELD } from '../results/whole';
  import type { Curation, Plan } from './curation.svelte';
  import { readShape } from './read';
  import { printShape } from './shape';

  interface Props {
    title: string;
    curation: Curation;
    /** Text says what the user has yet to do. It throws where an input is wrong. */
    plan: () => Plan | string;
    children: Snippet;
    onclose: () => void;
  }

  const { title, curation, plan, children, onclose }: Props = $props();
  const { whole } = $derived(curation);

  const PREVIEW_ROWS = 100;
  const TYPING_MILLIS = 80;

  const activity = new Activity();
  let showing = $state<'rows' | 'sql'>('rows');
  let preview = $state.raw<Pages>();
  let remark = $state<string>();
  /** Whether the latest plan's preview worked. */
  let checked = Promise.resolve(false);

  const draft = $derived.by((): { planned?: Plan; sql?: string; hint?: string; mistake?: string } => {
    try {
      const planned = plan();
      return typeof planned === 'string' ? { hint: planned } : { planned, sql: curation.sqlAfter(planned.edit) };
    } catch (error) {
      return { mistake: asLochanError(error).message };
    }
  });
  const mistake = $derived(draft.mistake ?? (draft.planned ? activity.failure : undefined));

  function show(planned: Plan): Promise<boolean> {
    return activity.run(async (controls) => {
      await new Promise((resolve) => setTimeout(resolve, preview ? TYPING_MILLIS : 0));
      const sql = planned.preview ?? printShape(planned.edit(readShape(`FROM ${HELD}`, curation.names)));
      const told = planned.remark ? await whole.rows<{ remark: string }>(planned.remark, controls.signal) : [];
      const pages = await whole.open(`${sql}\nLIMIT ${PREVIEW_ROWS}`, controls);
      preview?.release();
      [preview, remark] = [pages, told.at(0)?.remark];
    });
  }

  $effect(() => {
    const { planned } = draft;
    if (planned) checked = untrack(() => show(planned));
    return () => activity.cancel();
  });
  onDestroy(() => preview?.release());

  async function apply(): Promise<boolean> {
    const { planned } = draft;
    if (!planned || !((await checked) || activity.error?.code === 'cancelled')) return false;
    if (isOpen) curation.take(planned);
    return true;
  }

  let isOpen = true;
</script>

<Dialog {title} wide onsubmit={apply} onclose={() => ((isOpen = false), onclose())}>
  <div class="controls">{@render children()}</div>
  <div class="heading">
    <Choice label="Preview" choices={{ rows: 'Preview', sql: 'SQL' }} bind:value={showing} />
    {#if activity.running}
      <Progress {activity} label="Previewing" />
    {:else if draft.planned && !mistake}
      <p class="detail" role="status">
        {remark}
        {whole.isTruncated ? 'The preview has only the rows that were fetched.' : ''}
      </p>
    {/if}
  </div>
  <div class="preview" aria-busy={activity.running}>
    {#if mistake}
      <p class="failure box" role="alert">{mistake}</p>
    {:else if draft.hint}
      <p class="empty">{draft.hint}</p>
    {:else if showing === 'sql'}
      <textarea class="code" readonly aria-label="The query after this step" value={draft.sql}></textarea>
    {:else if preview}
      {#key preview}<Grid pages={preview} label="Preview" />{/key}
    {/if}
  </div>
  {#snippet actions()}<button class="primary" disabled={!draft.planned || mistake !== undefined}>
      Apply
    </button>{/snippet}
</Dialog>

<style>
  .controls {
    display: flex;
    flex-direction: column;
    gap: 8px;
  }
  .controls :global(.field > :is(input, select)) {
    max-width: 340px;
  }
  /* Controls side by side, as in a measure or a pair of keys. */
  .controls :global(.line) {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
  }
  .controls :global(.line select) {
    max-width: 100%;
  }
  .heading {
    display: flex;
    align-items: center;
    gap: 12px;
    min-height: 32px;
    margin-top: 4px;
  }
  .preview {
    display: flex;
    flex-direction: column;
    height: 250px;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  .failure {
    margin: 10px;
  }
  textarea {
    flex: 1;
    padding: 8px 12px;
    border: 0;
    outline-offset: -2px;
    resize: none;
  }
</style>
