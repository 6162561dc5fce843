<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import { Activity } from '../activity.svelte';
  import Progress from '../controls/Progress.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import type { FieldLists } from './layout';
  import TypeIcon from './TypeIcon.svelte';
  import { summarize } from './wording';

  interface Suggestion extends FieldLists {
    readonly dataset_name: string;
    readonly statement: string;
  }

  interface Props {
    /** The query that is to be covered. */
    sql: string;
    /** Looks for a suggestion without waiting for a click. */
    unasked?: boolean;
    /** What to do once it has been made. */
    next?: Snippet;
  }

  const { sql, unasked = false, next }: Props = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  let suggestions = $state.raw<readonly Suggestion[]>();
  let madeCount = $state(0);

  const ask = (signal: AbortSignal): Promise<Suggestion[]> => workbench.rows(`SUGGEST REFLECTIONS FOR ${sql}`, signal);
  const suggest = (): unknown => activity.run(async ({ signal }) => (suggestions = await ask(signal)));

  /** Each is asked for anew, so that its name is still free. */
  async function make(count: number): Promise<void> {
    for (; madeCount < count; madeCount++) {
      let statement: string | undefined;
      await activity.run(async ({ signal }) => (statement = (await ask(signal)).at(madeCount)?.statement));
      if (!statement || !(await workbench.change(activity, statement))) return;
    }
  }

  $effect(() => {
    if (unasked) untrack(() => suggestions ?? suggest());
  });
</script>

<div class="covering">
  {#if suggestions?.length}
    {const count = $derived(suggestions.length)}
    <ul>
      {#each suggestions as suggestion, index (index)}
        <li title={suggestion.statement}>
          <TypeIcon type={suggestion.type} />
          <strong>{suggestion.dataset_name}</strong>: {summarize(suggestion)}
        </li>
      {/each}
    </ul>
    {#if madeCount === count}
      <span class="badge good" role="status">Made</span>
      {@render next?.()}
    {:else if !activity.running}
      <button onclick={() => make(count)}>Make {count > 1 ? 'these reflections' : 'this reflection'}</button>
    {/if}
  {:else if suggestions}
    <p class="detail">It reads no dataset's columns, so no reflection would serve it.</p>
  {:else if !activity.running}
    <button onclick={suggest}>Suggest a reflection</button>
  {/if}
  {#if activity.running}<Progress {activity} label={suggestions ? 'Building' : 'Looking'} />{/if}
  {#if activity.error && activity.error.code !== 'cancelled'}
    <p class="failure">{activity.error.message}</p>
  {/if}
</div>

<style>
  .covering {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 12px;
    min-height: 28px;
    margin-top: 4px;
  }
  li {
    color: var(--muted);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
  strong {
    color: var(--text);
    font-weight: 600;
  }
</style>
