<script lang="ts">
  import { fieldIn, type Dimension, type Model } from '../model/fields';
  import { withSplit } from '../state/edits';
  import { isBinned, layoutOf, lookOf } from '../state/looks';
  import { MOST_SPLITS, type Split, type View } from '../state/view';
  import { labelOf } from '../state/wording';
  import AddField from './AddField.svelte';
  import Bar from './Bar.svelte';
  import Chip from './Chip.svelte';
  import { DropZone } from './drag.svelte';
  import SplitSettings from './SplitSettings.svelte';

  interface Props {
    view: View;
    model: Model;
    offered: readonly Dimension[];
    onchange: (view: View) => void;
  }

  const { view, model, offered, onchange }: Props = $props();

  const zone = new DropZone(
    ({ role }) => role === 'dimension',
    ({ name }, index) => onchange(withSplit(view, name, index)),
  );

  function detailOf(split: Split): string {
    const { grain, bin, limit, sort } = split;
    const isRanked = sort
      ? sort.measure && sort.descending
      : !isBinned(split, fieldIn(model.dimensions, split.dimension));
    const isAcross = lookOf(view, model) === 'pivot' && layoutOf(view, model).columns.includes(split);
    return [
      grain && `by ${grain}`,
      typeof bin === 'number' && `by ${bin}`,
      limit && `${isRanked ? 'top' : 'first'} ${limit}`,
      isAcross && 'in columns',
    ]
      .filter(Boolean)
      .join(', ');
  }
</script>

<Bar label="Split" {zone}>
  {#each view.splits as split, index (split.dimension)}
    <Chip
      label={split.label ?? labelOf(model.dimensions, split.dimension)}
      detail={detailOf(split)}
      item={{ role: 'dimension', name: split.dimension }}
      isNext={zone.index === index}
      order={{ index, count: view.splits.length, move: (to) => onchange(withSplit(view, split.dimension, to)) }}
      onremove={() => onchange({ ...view, splits: view.splits.toSpliced(index, 1) })}
    >
      <SplitSettings {split} {view} {model} {onchange} />
    </Chip>
  {/each}
  {#if view.splits.length < MOST_SPLITS}
    <AddField
      label="Add a split"
      hint={view.splits.length === 0 ? 'Add a split' : undefined}
      fields={offered.filter(({ name }) => !view.splits.some(({ dimension }) => dimension === name))}
      onchoose={({ name }) => onchange(withSplit(view, name))}
    />
  {/if}
</Bar>
