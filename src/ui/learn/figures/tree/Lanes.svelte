<!-- @component What each leaf did, and when. -->
<script lang="ts">
  import { colorOf } from '../../../charts/colors';
  import { formatCount } from '../../../figures';
  import { formatMillis } from '../../../profile/wording';
  import type { TreeTask } from '../../../../client';
  import type { TreeRun } from './run';

  /** `selected` is a node's id. */
  const { run, selected }: { run: TreeRun; selected?: number } = $props();

  /** A leaf has two tasks under way at most, so each takes whichever of two tracks has been free the longest. */
  function onTracks(leaf: number): (TreeTask & { track: number })[] {
    const ends = [0, 0];
    const own = run.tasks.filter((task) => task.leaf === leaf).sort((a, b) => a.start - b.start);
    return own.map((task) => {
      const track = Number(ends[1] < ends[0]);
      ends[track] = task.start + task.millis;
      return { ...task, track };
    });
  }

  const percent = (millis: number): string => `${(100 * millis) / run.millis}%`;
</script>

<table aria-label="What each leaf did">
  <thead class="detail">
    <tr>
      <td></td><th><span class="ends"><span>0</span><span>{formatMillis(run.millis)}</span></span></th><th>Scanned</th>
    </tr>
  </thead>
  <tbody>
    {#each { length: run.leafCount }, leaf (leaf)}
      {const tasks = $derived(onTracks(leaf))}
      {const used = $derived(tasks.filter(({ outcome }) => outcome === 'used'))}
      <tr>
        <th scope="row">Leaf {leaf + 1}</th>
        <td class="lane">
          <div role="img" aria-label="{formatCount(used.length, 'task')} done, {tasks.length - used.length} dropped">
            {#each tasks as { id, start, millis, track, outcome }, index (index)}
              <i
                class={{ dropped: outcome !== 'used', selected: id === selected }}
                style:--color={colorOf(leaf)}
                style:left={percent(start)}
                style:width={percent(millis)}
                style:top="{3 + 13 * track}px"
              ></i>
            {/each}
          </div>
        </td>
        <td class="count">{used.flatMap(({ segments }) => segments).length}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    border-spacing: 0 3px;
  }
  th {
    font-weight: 400;
    white-space: nowrap;
  }
  .ends {
    display: flex;
    justify-content: space-between;
    margin: 0 10px;
  }
  .lane {
    width: 100%;
    padding: 0 10px;

    & div {
      position: relative;
      height: 30px;
      border-radius: 3px;
      background: var(--panel);
    }
  }
  i {
    position: absolute;
    min-width: 2px;
    height: 11px;
    border-right: 1px solid var(--panel);
    border-radius: 2px;
    background: var(--color);
  }
  .dropped {
    background: repeating-linear-gradient(135deg, var(--color) 0 2px, transparent 2px 6px);
  }
  .selected {
    z-index: 1;
    box-shadow: 0 0 0 2px var(--text);
  }
  .count {
    text-align: right;
  }
</style>
