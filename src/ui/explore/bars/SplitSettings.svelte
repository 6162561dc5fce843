<script lang="ts">
  import { fieldIn, type Model } from '../model/fields';
  import { inPhrase } from '../model/summaries';
  import { grainsFor } from '../queries/time-grouping';
  import { isBinned, layoutOf, lookOf } from '../state/looks';
  import type { Split, View } from '../state/view';
  import { labelOf } from '../state/wording';
  import Select from './Select.svelte';
  import TextField from './TextField.svelte';

  const { split, view, model, onchange }: { split: Split; view: View; model: Model; onchange: (view: View) => void } =
    $props();
  const LIMITS = [5, 10, 25, 50, 100, 500, 1000];
  const SIDES = [
    [false, 'Rows'],
    [true, 'Columns'],
  ] as const;

  const dimension = $derived(fieldIn(model.dimensions, split.dimension));
  const { columns } = $derived(layoutOf(view, model));
  const set = (change: Partial<Split>): void =>
    onchange({ ...view, splits: view.splits.map((other) => (other === split ? { ...split, ...change } : other)) });

  const sorts = $derived.by((): [Split['sort'], string][] => {
    const measures = new Set([...view.measures.map(({ name }) => name), split.sort?.measure ?? view.measures[0].name]);
    const [up, down] = {
      time: ['Oldest first', 'Newest first'],
      number: ['Lowest first', 'Highest first'],
      text: ['A to Z', 'Z to A'],
      boolean: ['False first', 'True first'],
    }[dimension.kind];
    return [
      ...[...measures].flatMap((measure) =>
        [true, false].map((descending): [Split['sort'], string] => [
          { measure, descending },
          `${descending ? 'Highest' : 'Lowest'} ${inPhrase(labelOf(model.measures, measure))}`,
        ]),
      ),
      [{ descending: false }, up],
      [{ descending: true }, down],
    ];
  });

  /** Each split's side is spelled out, since the last makes columns only while none says otherwise. */
  function moveTo(across: boolean): void {
    const splits = view.splits.map((other) => ({
      ...other,
      across: other === split ? across : columns.includes(other),
    }));
    // A pivot keeps one on each side, so the only two trade places.
    const other = splits.findLast(({ dimension }) => dimension !== split.dimension);
    if (other && splits.every((one) => one.across === across)) other.across = !across;
    onchange({ ...view, splits });
  }
</script>

{#if dimension.kind === 'time'}
  <Select
    label="By"
    choices={[
      [undefined, 'Automatic'],
      ...grainsFor(dimension).map((grain) => [grain, grain.replace(/^./, (first) => first.toUpperCase())] as const),
    ]}
    value={split.grain}
    onchange={(grain) => set({ grain })}
  />
{:else if dimension.kind === 'number'}
  <Select
    label="Group"
    choices={[
      [true, 'In bins'],
      [false, 'Each value'],
    ]}
    value={isBinned(split, dimension)}
    onchange={(inBins) => set({ bin: inBins ? 'auto' : 'none' })}
  />
  {#if isBinned(split, dimension)}
    <label class="field">
      Bin width
      <input
        type="number"
        min="0"
        step="any"
        placeholder="Automatic"
        value={typeof split.bin === 'number' ? split.bin : ''}
        onchange={({ currentTarget: { valueAsNumber } }) => set({ bin: valueAsNumber > 0 ? valueAsNumber : 'auto' })}
      />
    </label>
  {/if}
{/if}
<Select
  label="Order"
  choices={sorts}
  value={split.sort ?? (isBinned(split, dimension) ? { descending: false } : sorts[0][0])}
  onchange={(sort) => set({ sort })}
/>
<Select
  label="Show"
  choices={[
    [undefined, 'Automatic'],
    ...[...new Set([...LIMITS, split.limit ?? LIMITS[0]])].map((limit) => [limit, `The first ${limit}`] as const),
  ]}
  value={split.limit}
  onchange={(limit) => set({ limit })}
/>
{#if lookOf(view, model) === 'pivot'}
  <Select label="Makes" choices={SIDES} value={columns.includes(split)} onchange={moveTo} />
{/if}
<TextField label="Label" value={split.label} placeholder={dimension.label} onchange={(label) => set({ label })} />
