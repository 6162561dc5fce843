<script lang="ts">
  import { untrack } from 'svelte';
  import { isNumeric } from '../../core/types';
  import type { Curation, Plan } from './curation.svelte';
  import { group } from './edits';
  import Lines from './Lines.svelte';
  import StepDialog from './StepDialog.svelte';

  const { curation, column, onclose }: { curation: Curation; column?: number; onclose: () => void } = $props();
  const { fields } = untrack(() => curation.whole);
  const all = [...fields.keys()];
  const numbers = all.filter((index) => isNumeric(fields[index].type));

  /** By the start of the new column's name. */
  const MEASURES: Record<string, { label: string; columns: number[]; write?: (x: string) => string }> = {
    rows: { label: 'Count of rows', columns: [0], write: () => 'count(*)' },
    count: { label: 'Count of values', columns: all },
    distinct: { label: 'Count of distinct values', columns: all, write: (x) => `count(DISTINCT ${x})` },
    sum: { label: 'Sum', columns: numbers },
    avg: { label: 'Average', columns: numbers },
    median: { label: 'Median', columns: numbers },
    min: { label: 'Minimum', columns: all },
    max: { label: 'Maximum', columns: all },
    stddev: { label: 'Standard deviation', columns: numbers },
    variance: { label: 'Variance', columns: numbers },
  };

  let keys = $state([
    untrack(() => column) ??
      Math.max(
        0,
        fields.findIndex(({ type }) => type.kind === 'varchar'),
      ),
  ]);
  let measures = $state([{ kind: 'rows', column: 0 }]);

  function choose(index: number, kind: string): void {
    const [{ columns }, { column }] = [MEASURES[kind], measures[index]];
    measures[index] = { kind, column: columns.includes(column) ? column : columns[0] };
  }

  function plan(): Plan | string {
    if (keys.length + measures.length === 0) return 'Add a column to group by, or a measure.';
    const distinct = keys.filter((key, index) => keys.indexOf(key) === index);
    const made = measures.map(({ kind, column }) => ({
      name: kind === 'rows' ? 'row_count' : `${kind}_${fields[column].name}`,
      column,
      write: MEASURES[kind].write ?? ((x: string) => `${kind}(${x})`),
    }));
    return {
      label: keys.length > 0 ? `Group by ${distinct.map((key) => fields[key].name).join(', ')}` : 'Total',
      edit: group(distinct, made),
    };
  }
</script>

{#snippet options(columns: readonly number[])}
  {#each columns as value (value)}<option {value}>{fields[value].name}</option>{/each}
{/snippet}

<StepDialog title="Group by" {curation} {plan} {onclose}>
  <Lines label="Groups" noun="column" bind:lines={keys} fresh={() => all.find((index) => !keys.includes(index)) ?? 0}>
    {#snippet children(index)}
      <select aria-label="Column {index + 1}" bind:value={keys[index]}>{@render options(all)}</select>
    {/snippet}
  </Lines>
  <Lines
    label="Measures"
    noun="measure"
    bind:lines={measures}
    fresh={() => ({ kind: numbers.length > 0 ? 'sum' : 'count', column: numbers[0] ?? 0 })}
  >
    {#snippet children(index)}
      {const measure = $derived(measures[index])}
      <select aria-label="Measure {index + 1}" bind:value={() => measure.kind, (kind) => choose(index, kind)}>
        {#each Object.entries(MEASURES) as [value, { label, columns }] (value)}
          <option {value} disabled={columns.length === 0}>{label}</option>
        {/each}
      </select>
      {#if measure.kind !== 'rows'}
        of
        <select aria-label="Column of measure {index + 1}" bind:value={measures[index].column}>
          {@render options(MEASURES[measure.kind].columns)}
        </select>
      {/if}
    {/snippet}
  </Lines>
</StepDialog>
