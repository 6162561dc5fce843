<!-- @component An aggregation's tasks, and the answer as it stands at each. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Rows from '../../Rows.svelte';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';
  import Replay from './Replay.svelte';
  import { runTree } from './run';
  import Tree from './Tree.svelte';
  import { cellOf, describeNode } from './wording';

  const ROWS_SHOWN = 50;

  const { workspace, options, sql }: FigureProps = $props();

  let round = $state(0);
  let share = $state(1);
  let chosen = $state<number>();
  const drawing = new Drawing(
    () => workspace,
    async (db, signal) => (void round, { sql, run: await runTree(db, sql, { signal }) }),
  );
  const selected = $derived(drawing.value?.run.nodes.find(({ id }) => id === chosen) ?? drawing.value?.run.root);
  const part: Drawing<Record<string, unknown>[]> = new Drawing(
    () => workspace,
    async (db, signal) => {
      // The segments of a tree that is out of date may be gone.
      if (!drawing.value || !selected || drawing.isReading || drawing.error) return untrack(() => part.value) ?? [];
      const [{ sql }, { segments }] = [drawing.value, selected];
      return (await db.inspect.part(sql, options.table, segments, { signal })).slice(0, ROWS_SHOWN);
    },
  );
</script>

<Drawn {drawing}>
  {#snippet children({ run })}
    <Tree {run} now={share < 1 ? share * run.millis : undefined} {selected} onselect={({ id }) => (chosen = id)} />
    <div class="controls"><button onclick={() => round++}>Run again</button><Replay bind:share /></div>
    <p role="status">{selected && describeNode(selected)}</p>
    <Drawn drawing={part}>
      {#snippet children(rows)}
        <Rows
          label="The answer from these segments"
          columns={Object.keys(rows[0] ?? {})}
          rows={rows.map((row) => Object.values(row).map(cellOf))}
        />
      {/snippet}
    </Drawn>
  {/snippet}
</Drawn>
