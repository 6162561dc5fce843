<script lang="ts">
  import AddField from '../bars/AddField.svelte';
  import Bar from '../bars/Bar.svelte';
  import Chip from '../bars/Chip.svelte';
  import { DropZone, type Dragged } from '../bars/drag.svelte';
  import { fieldIn, named, type Dimension } from '../model/fields';
  import type { Filtering } from '../queries/scope';
  import type { Source } from '../queries/source';
  import { replaced } from '../state/edits';
  import { suits } from '../state/fit';
  import { isTimeFilter, type Filter } from '../state/view';
  import { filterText, labelOf } from '../state/wording';
  import MeasureFilter from './MeasureFilter.svelte';
  import TimeFilter from './TimeFilter.svelte';
  import ValueFilter from './ValueFilter.svelte';

  interface Props {
    /** A dimension's values are those of the first that has it. */
    sources: readonly Source[];
    offered: readonly Dimension[];
    filtering: Filtering;
    /** The dimensions whose groups can be filtered by a measure of the first source. */
    grouped?: readonly string[];
    onchange: (change: Pick<Filtering, 'filters' | 'zone'>) => void;
  }

  const { sources, offered, filtering, grouped = [], onchange }: Props = $props();
  const { filters, zone } = $derived(filtering);
  const dimensions = $derived(sources.flatMap(({ model }) => model.dimensions));
  const measures = $derived(grouped.length > 0 ? sources[0].model.measures : []);

  /** A filter that has a chip, but nothing chosen yet. */
  let draft = $state.raw<Dragged>();

  /** Opens the settings of a new filter. */
  export function start(item: Dragged): void {
    draft = { ...item };
  }

  const dropZone = new DropZone(
    ({ role }) => role === 'dimension' || (role === 'measure' && grouped.length > 0),
    start,
  );

  const fits = (filter: Filter, { model }: Source): boolean =>
    model.dimensions.some((one) => one.name === filter.dimension && suits(filter, one));
</script>

{#snippet settings(item: Dragged, given: Filter | undefined, close: () => void)}
  {const source = $derived(
    sources.find((one) =>
      given ? fits(given, one) : item.role === 'measure' || named(one.model.dimensions, item.name),
    ),
  )}
  {const dimension = $derived(source && named(source.model.dimensions, item.name))}
  <!-- A time has one range, so choosing another changes it. -->
  {const filter = $derived(
    given ?? filters.find((one) => item.role === 'dimension' && isTimeFilter(one) && one.dimension === item.name),
  )}
  {const apply = (next: Filter | undefined, change: Pick<Filtering, 'zone'> = { zone }): void => {
    const all = replaced(filters, filter, next);
    close();
    onchange({ filters: all, ...change });
  }}
  {#if !source}
    <p class="detail">No view here has this dimension.</p>
  {:else if item.role === 'measure'}
    <MeasureFilter
      measure={fieldIn(source.model.measures, item.name)}
      model={source.model}
      {grouped}
      filter={filter?.kind === 'measure' ? filter : undefined}
      onapply={apply}
    />
  {:else if dimension?.kind === 'time'}
    <TimeFilter
      {dimension}
      {source}
      {zone}
      filter={filter && isTimeFilter(filter) ? filter : undefined}
      onapply={(next, zone) => apply(next, { zone })}
    />
  {:else if dimension && filter?.kind !== 'measure' && filter?.kind !== 'fixed' && filter?.kind !== 'relative'}
    <ValueFilter
      {dimension}
      {source}
      {filter}
      others={{ zone, filters: filters.filter((one) => one !== filter && fits(one, source)) }}
      onapply={apply}
    />
  {/if}
{/snippet}

<Bar label="Filter" zone={dropZone}>
  {#each filters as filter, index (index)}
    {const [label, detail] = $derived(
      filterText(filter, { dimensions, measures: sources.flatMap(({ model }) => model.measures) }, zone),
    )}
    {const item: Dragged = $derived(
      filter.kind === 'measure'
        ? { role: 'measure', name: filter.measure }
        : { role: 'dimension', name: filter.dimension },
    )}
    <Chip {label} {detail} {item} onremove={() => onchange({ zone, filters: filters.toSpliced(index, 1) })}>
      {#snippet children(close)}{@render settings(item, filter, close)}{/snippet}
    </Chip>
  {/each}
  {#each draft ? [draft] : [] as item (item)}
    <Chip
      label={labelOf(item.role === 'measure' ? measures : dimensions, item.name)}
      {item}
      startsOpen
      onclosed={() => draft === item && (draft = undefined)}
    >
      {#snippet children(close)}{@render settings(item, undefined, close)}{/snippet}
    </Chip>
  {/each}
  <AddField
    label="Add a filter"
    hint={filters.length === 0 && !draft ? 'Add a filter' : undefined}
    fields={[...offered, ...measures]}
    onchoose={start}
  />
</Bar>
