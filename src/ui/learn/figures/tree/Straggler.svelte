<!-- @component A serving tree with one slow leaf, whose work goes to the others. -->
<script lang="ts">
  import { formatCount, formatDuration } from '../../../figures';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';
  import Lanes from './Lanes.svelte';
  import { runTree, type TreeRun } from './run';
  import Tree from './Tree.svelte';
  import { describeNode } from './wording';

  const DELAYS = [0, 5, 10, 20, 50, 200, 1000, 10_000];

  const { workspace, options, sql }: FigureProps = $props();

  let leaf = $derived(Number(options.slow) - 1);
  let stop = $state(DELAYS.indexOf(1000));
  let round = $state(0);
  let chosen = $state<number>();
  const delayMillis = $derived(DELAYS[stop]);
  const delay = $derived(delayMillis ? formatDuration(delayMillis) : 'nothing');
  const drawing = new Drawing(
    () => workspace,
    (db, signal) => (void round, runTree(db, sql, { slowLeaf: { leaf, delayMillis }, signal })),
  );

  function summaryOf({ millis, nodes }: TreeRun): string {
    const again = nodes.filter(({ overtaken }) => overtaken.length > 0).length;
    return `The whole answer took ${formatDuration(millis)}, with ${formatCount(again, 'task')} given to a second leaf.`;
  }
</script>

<div class="controls">
  <label>
    Slow down
    <select bind:value={leaf}>
      {#each { length: Math.max(leaf + 1, drawing.value?.leafCount ?? 0) }, index (index)}
        <option value={index}>leaf {index + 1}</option>
      {/each}
    </select>
  </label>
  <label>
    by
    <input type="range" aria-label="Delay" aria-valuetext={delay} min="0" max={DELAYS.length - 1} bind:value={stop} />
    <strong aria-hidden="true">{delay}</strong> a task
  </label>
  <button onclick={() => round++}>Run again</button>
</div>

<Drawn {drawing}>
  {#snippet children(run)}
    {const selected = $derived(run.nodes.find(({ id }) => id === chosen))}
    <Tree {run} {selected} onselect={({ id }) => (chosen = id === chosen ? undefined : id)} />
    <Lanes {run} selected={chosen} />
    <p role="status">{selected ? describeNode(selected) : summaryOf(run)}</p>
  {/snippet}
</Drawn>
