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
  let isMade = $state(false);

  const ask = (signal: AbortSignal): Promise<Suggestion[]> => workbench.rows(`SUGGEST REFLECTIONS FOR ${sql}`, signal);
  const suggest = (): unknown => activity.run(async ({ signal }) => (suggestions = await ask(signal)));

  /** Each is asked for anew, since the one before may have taken its name or its place. */
  async function make(count: number): Promise<void> {
    isMade = await activity.run(async (controls) => {
      for (let made = 0; made < count; made++) {
        const [wanted] = await ask(controls.signal);
        if (wanted) await workbench.execute(wanted.statement, controls);
      }
    });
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
          Suggested: <TypeIcon type={suggestion.type} />
          <strong>{suggestion.dataset_name}</strong>: {summarize(suggestion)}{suggestion.statement.startsWith(
            'CREATE VIEW',
          )
            ? ', through a new view'
            : ''}
        </li>
      {/each}
    </ul>
    {#if isMade}
      <span class="badge good" role="status">Made</span>
      {@render next?.()}
    {:else if !activity.running}
      <button onclick={() => make(count)}>Make {count > 1 ? 'these reflections' : 'this reflection'}</button>
    {/if}
  {:else if suggestions}
    <p class="detail">Nothing to suggest: a reflection covers it by now, or it reads no dataset's columns.</p>
  {:else if !activity.running}
    <button onclick={suggest}>Suggest a reflection</button>
  {/if}
  {#if activity.running}<Progress {activity} label={suggestions ? 'Building' : 'Looking'} />{/if}
  {#if activity.failure}
    <p class="failure">{activity.failure}</p>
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
