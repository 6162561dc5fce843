<!-- @component Rebuilds records from the fields that the learner picks, an entry at a time. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import { quoteName, quotePath } from '../../../../sql/names';
  import { namesIn } from '../../format/lesson';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';
  import { readStripes } from './columns';
  import { arrowsOf, movesOf, type Move, type Transition } from './machine';
  import Machine from './Machine.svelte';

  const { workspace, options }: FigureProps = $props();
  const named = untrack(() => namesIn(options.fields));
  /** The fields that the learner has switched, on or off. */
  const switched = new SvelteSet<string>();
  const isPicked = (field: string): boolean => (named.length === 0 || named.includes(field)) !== switched.has(field);

  const drawing = new Drawing(
    () => workspace,
    async (db, signal) => {
      void switched.size;
      const all = await readStripes(db, options.table, signal);
      const stripes = all.filter(({ field }) => isPicked(field));
      const names = [quoteName(options.table), ...stripes.map(({ path }) => quotePath(path))];
      const arrows = arrowsOf(stripes, await db.rows<Transition>(`FROM assembly_machine(${names.join()})`, { signal }));
      return { fields: all.map(({ field }) => field), stripes, arrows, moves: movesOf(stripes, arrows) };
    },
  );

  let wanted = $state(0);
  const total = $derived(drawing.value?.moves.length ?? 0);
  const step = $derived(Math.min(wanted, total));

  function pick(field: string): void {
    if (!switched.delete(field)) switched.add(field);
    wanted = 0;
  }

  function wordsFor({ from, to, index, entry, level }: Move): string {
    const stripes = drawing.value?.stripes ?? [];
    const { field, entries } = stripes[from];
    const next = index + 1 < entries.length ? `The next entry has r = ${level}` : 'The stripe has ended';
    const way = to === from ? 'stay' : to < stripes.length ? `go to ${stripes[to].field}` : 'the record is whole';
    return `Read ${entry.value ?? 'NULL'} from ${field}. ${next}, so ${way}.`;
  }
</script>

<Drawn {drawing}>
  {#snippet children({ fields, stripes, arrows, moves })}
    {const done = $derived(moves.slice(0, step))}
    {const last = $derived(done.at(-1))}
    <div class="controls" role="group" aria-label="Fields">
      {#each fields as field, index (index)}
        <label><input type="checkbox" checked={isPicked(field)} onchange={() => pick(field)} />{field}</label>
      {/each}
    </div>
    <div class="controls">
      <button disabled={step === 0} onclick={() => (wanted = step - 1)}>Back</button>
      <button class="primary" disabled={total === 0} onclick={() => (wanted = (step + 1) % (total + 1))}>
        {step === total && total > 0 ? 'Again' : 'Step'}
      </button>
      <input type="range" aria-label="Steps taken" max={total} bind:value={() => step, (to) => (wanted = to)} />
      <span class="detail">{step} of {total}</span>
    </div>
    <p class="story" role="status">
      {last ? wordsFor(last) : total > 0 ? `The machine starts at ${stripes[0].field}.` : 'Pick at least one field.'}
    </p>
    {#if stripes.length > 0}
      <div class="sides">
        <Machine {stripes} {arrows} {done} />
        <ol aria-label="Assembled records">
          {#each done as move, index (index)}
            {#if move.entry.record !== done[index - 1]?.entry.record}
              <li class="caption">Record {move.entry.record}</li>
            {/if}
            {#each move.lines as { depth, text } (depth)}
              <li class={['line', { fresh: move === last }]} style:margin-left="{depth * 14}px">{text}</li>
            {/each}
          {:else}
            <li class="detail">Records grow here as you step.</li>
          {/each}
        </ol>
      </div>
    {/if}
  {/snippet}
</Drawn>

<style>
  input[type='range'] {
    flex: 1;
    min-width: 60px;
  }
  .story {
    min-height: 1lh;
    overflow-wrap: anywhere;
  }
  .sides {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 220px;
    align-items: start;
    gap: 16px;
  }
  ol {
    align-self: stretch;
    padding: 10px 12px;
    border-radius: 8px;
    background: var(--panel);
    list-style: none;
  }
  li + .caption {
    margin-top: 8px;
  }
  .line {
    width: fit-content;
    padding: 0 4px;
    border-radius: 3px;
    font: 12px / 1.6 var(--mono);
    overflow-wrap: anywhere;
  }
  .fresh {
    background: var(--accent);
    color: var(--on-accent);
  }
  @container (width < 560px) {
    .sides {
      grid-template-columns: minmax(0, 1fr);
    }
    .story {
      min-height: 3lh;
    }
  }
</style>
