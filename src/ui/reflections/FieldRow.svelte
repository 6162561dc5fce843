<script lang="ts">
  import { GRAINS } from '../../core/reflection-fields';
  import type { Column } from '../catalog/items';
  import { asDimension, asMeasure, isComparable, isNested, isTemporal, possibleKinds } from './columns';
  import type { Layout } from './layout';

  let { column, layout = $bindable() }: { column: Column; layout: Layout } = $props();

  const { name } = $derived(column);
  const own = <Field extends { column: string }>(fields: Field[]): Field | undefined =>
    fields.find((field) => field.column === name);
  const [dimension, measure, partition] = $derived([
    own(layout.dimensions),
    own(layout.measures),
    own(layout.partitionBy),
  ]);
  const isPlain = $derived(isComparable(column));
  /** Rows can be arranged only by what the reflection keeps. */
  const canArrange = $derived(isPlain && (layout.display.includes(name) || !!dimension));
  const sortPlace = $derived(
    layout.sortBy
      .filter((other) => layout.display.includes(other) || layout.dimensions.some((kept) => kept.column === other))
      .indexOf(name) + 1,
  );

  /** The list without `present` if that is in it, and otherwise with `absent`. */
  const toggled = <T,>(list: readonly T[], present: T | undefined, absent = present): T[] =>
    present !== undefined && list.includes(present)
      ? list.filter((item) => item !== present)
      : [...list, ...(absent === undefined ? [] : [absent])];
</script>

{#snippet check(role: string, checked: unknown, isPossible: boolean, onchange: () => void)}
  <input
    type="checkbox"
    aria-label="{role} {name}"
    checked={isPossible && !!checked}
    disabled={!isPossible}
    {onchange}
  />
{/snippet}

{#snippet grain(label: string, field: Layout['dimensions'][number] | undefined)}
  {#if field && isTemporal(column)}
    <select
      aria-label="{label} of {name}"
      bind:value={() => field.grain ?? '', (grain) => (field.grain = grain || undefined)}
    >
      <option value="">exact</option>
      {#each GRAINS as grain (grain)}<option value={grain}>by {grain}</option>{/each}
    </select>
  {/if}
{/snippet}

<tr>
  <th scope="row">{name} <span class="detail type">{column.type}</span></th>
  {#if layout.type === 'RAW'}
    <td>
      {@render check(
        'Display',
        layout.display.includes(name),
        true,
        () => (layout.display = toggled(layout.display, name)),
      )}
    </td>
  {:else}
    <td>
      {@render check(
        'Dimension',
        dimension,
        isPlain,
        () => (layout.dimensions = toggled(layout.dimensions, dimension, asDimension(column))),
      )}
      {@render grain('Grain', dimension)}
    </td>
    <td>
      <div class="measure">
        {@render check(
          'Measure',
          measure,
          !isNested(column),
          () => (layout.measures = toggled(layout.measures, measure, asMeasure(column))),
        )}
        {#if measure}
          {#each possibleKinds(column) as kind (kind)}
            {const isOn = $derived(measure.kinds.includes(kind))}
            <button
              type="button"
              class={['badge', { good: isOn }]}
              aria-label="{kind} of {name}"
              aria-pressed={isOn}
              onclick={() =>
                (measure.kinds = isOn && measure.kinds.length === 1 ? measure.kinds : toggled(measure.kinds, kind))}
            >
              {kind.replace(/approximate( count)?/, '≈')}
            </button>
          {/each}
        {/if}
      </div>
    </td>
  {/if}
  <td>
    {@render check(
      'Sort by',
      sortPlace,
      canArrange && !partition,
      () => (layout.sortBy = toggled(layout.sortBy, name)),
    )}
    {#if sortPlace > 0}<span class="detail">{sortPlace}</span>{/if}
  </td>
  <td>
    {@render check('Partition by', partition, canArrange && !sortPlace, () => {
      layout.partitionBy = toggled(layout.partitionBy, partition, {
        column: name,
        grain: isTemporal(column) ? 'month' : undefined,
      });
      layout.sortBy = layout.sortBy.filter((other) => other !== name);
    })}
    {#if canArrange}{@render grain('Partitions', partition)}{/if}
  </td>
  <td>
    {@render check(
      'Distribute by',
      layout.distributeBy.includes(name),
      canArrange,
      () => (layout.distributeBy = toggled(layout.distributeBy, name)),
    )}
  </td>
</tr>

<style>
  tr > :is(th, td) {
    height: 34px;
    padding-block: 2px;
  }
  th {
    min-width: 110px;
    overflow-wrap: anywhere;
  }
  td {
    white-space: nowrap;
  }
  .type {
    display: inline-block;
    max-width: 110px;
    overflow: hidden;
    text-overflow: ellipsis;
    line-height: 1.2;
    vertical-align: text-bottom;
    white-space: nowrap;
  }
  input,
  select {
    min-height: 24px;
    padding: 0 2px;
    vertical-align: middle;
  }
  .measure {
    display: flex;
    align-items: center;
    gap: 4px;
  }
  button {
    min-height: 24px;
    border: 0;

    &:not(.good) {
      background: none;
      font-weight: normal;
    }
  }
</style>
