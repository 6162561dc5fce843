<!-- @component An open lesson's contents. Its workspace lasts as long as this does. -->
<script lang="ts">
  import { onDestroy, untrack } from 'svelte';
  import Progress from '../controls/Progress.svelte';
  import Cell from './blocks/Cell.svelte';
  import Data from './blocks/Data.svelte';
  import Figure from './blocks/Figure.svelte';
  import Prose from './blocks/Prose.svelte';
  import Exercise from './exercises/Exercise.svelte';
  import HandIn from './exercises/HandIn.svelte';
  import type { Block } from './format/lesson';
  import Mistakes from './Mistakes.svelte';
  import { setSession, type Session } from './session.svelte';

  const { text, ...given }: { session: Session; text: string } = $props();
  const session = setSession(untrack(() => given.session));
  const { lesson, opening } = session;

  onDestroy(() => session.close());

  /** Data stands beside the figure that comes right after it, so that both are in view. */
  const rows: Block[][] = [];
  for (const block of lesson.blocks) {
    if (block.kind === 'setup' || block.kind === 'remote' || (block.kind === 'data' && block.isHidden)) continue;
    const last = rows.at(-1);
    if (block.kind === 'figure' && last?.length === 1 && last[0].kind === 'data') last.push(block);
    else rows.push([block]);
  }
</script>

{#if session.mistakes.length > 0}<Mistakes mistakes={session.mistakes} {text} />{/if}
{#if opening.error}<p class="failure box" role="alert">The lesson's data is not loaded. {opening.error.message}</p>{/if}
{#if opening.running}<div class="opening"><Progress activity={opening} label="Loading the data" /></div>{/if}
{#if !session.hasFailed}
  {#each rows as row (row)}
    <div class={{ pair: row.length > 1 }}>
      {#each row as block (block)}
        {#if block.kind === 'prose'}<Prose html={block.html} />
        {:else if block.kind === 'data'}<Data {block} />
        {:else if block.kind === 'cell'}<Cell {block} />
        {:else if block.kind === 'figure'}<Figure {block} />
        {:else if block.kind === 'exercise'}<Exercise {block} />{/if}
      {/each}
    </div>
  {/each}
  <HandIn />
{/if}

<style>
  /* It lies in the gap below the title, so nothing moves when it goes. */
  .opening {
    display: flex;
    align-items: center;
    height: 0;
    margin-block: -10px;
  }
  .pair {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  @container lesson (width > 740px) {
    .pair {
      --column: 1200px;
      grid-template-columns: minmax(0, 4fr) minmax(0, 6fr);
    }
  }
</style>
