<script lang="ts">
  import AddField from './bars/AddField.svelte';
  import { DropZone } from './bars/drag.svelte';
  import type { Dimension } from './model/fields';
  import type { Source } from './queries/source';
  import { withPin } from './state/edits';
  import type { View } from './state/view';
  import Leaderboard from './views/Leaderboard.svelte';

  interface Props {
    source: Source;
    view: View;
    offered: readonly Dimension[];
    onchange: (view: View) => void;
  }

  const { source, view, offered, onchange }: Props = $props();
  const pinnable = $derived(offered.filter(({ kind }) => kind !== 'time'));

  const zone = new DropZone(
    (item) => item.role === 'dimension' && pinnable.some(({ name }) => name === item.name),
    ({ name }, index) => onchange(withPin(view, name, index)),
    true,
  );
</script>

<div role="group" aria-label="Leaderboards" class={['board', zone.classes]} {...zone.attributes}>
  <div class="controls">
    <span class="caption" aria-hidden="true">Leaderboards</span>
    <AddField
      label="Pin a leaderboard"
      fields={pinnable.filter(({ name }) => !view.pins.includes(name))}
      onchoose={({ name }) => onchange(withPin(view, name))}
    />
  </div>
  <div class="pins">
    {#each view.pins as name (name)}
      <Leaderboard {source} {view} {name} {onchange} />
    {:else}
      <p class="detail">Pin a dimension here to see its top values. Choosing one filters everything else.</p>
    {/each}
  </div>
</div>

<style>
  .board {
    min-height: 100%;
    padding: 6px 8px 12px;
  }
  .controls {
    justify-content: space-between;
    padding: 0 0 4px 8px;
  }
  .pins {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 250px), 1fr));
    gap: 8px 16px;
  }
  p {
    padding: 0 8px;
  }
</style>
