<script lang="ts">
  import { untrack } from 'svelte';
  import { isNested } from '../../core/nested';
  import { quoteString } from '../../sql/names';
  import Choice from '../controls/Choice.svelte';
  import { roleOf } from '../results/distribution';
  import { HELD } from '../results/whole';
  import type { Curation, Plan } from './curation.svelte';
  import { filter } from './edits';
  import { literal, valuesCondition } from './expressions';
  import StepDialog from './StepDialog.svelte';
  import ValueList from './ValueList.svelte';

  const props: { curation: Curation; column: number; onclose: () => void } = $props();
  const { curation, column, onclose } = untrack(() => props);
  const { name, type } = curation.whole.fields[column];

  const TEXT_TESTS = {
    contains: 'Contains',
    starts_with: 'Starts with',
    ends_with: 'Ends with',
    regexp_matches: 'Matches a regular expression',
  };
  const TESTS = {
    values: 'Is one of',
    ...(!isNested(type) && { range: 'Is in a range' }),
    ...(type.kind === 'varchar' && TEXT_TESTS),
    null: 'Is NULL',
  };

  let mode = $state<'keep' | 'exclude'>('keep');
  let test = $state(roleOf(type) === 'category' ? 'values' : 'range');
  let values = $state.raw<readonly (string | null)[]>([]);
  let [from, to, text] = $state(['', '', '']);

  /** Excluding some rows keeps all the others, and so those with NULL. */
  function condition(x: string): string {
    const keep = mode === 'keep';
    if (test === 'values' || test === 'null') return valuesCondition(x, type, test === 'null' ? [null] : values, keep);
    if (test !== 'range')
      return keep ? `${test}(${x}, ${quoteString(text)})` : `NOT ${test}(${x}, ${quoteString(text)}) OR ${x} IS NULL`;
    const ends = [
      from && `${x} ${keep ? '>=' : '<'} ${literal(from, type)}`,
      to && `${x} ${keep ? '<' : '>='} ${literal(to, type)}`,
    ].filter(Boolean);
    return keep ? ends.join(' AND ') : [...ends, `${x} IS NULL`].join(' OR ');
  }

  function plan(): Plan | string {
    if (test === 'values' && values.length === 0) return 'Tick some values.';
    if (test === 'range' && !from && !to) return 'Give either end of the range, or both.';
    if (test in TEXT_TESTS && !text) return 'Give the text to look for.';
    const counts = `count(*) FILTER (WHERE ${condition(`#${column + 1}`)}), count(*)`;
    return {
      label: `${mode === 'keep' ? 'Keep' : 'Exclude'} rows by ${name}`,
      edit: filter(column, condition),
      column,
      remark: `SELECT format('{:,} of {:,} rows are left.', ${counts}) AS remark FROM ${HELD}`,
    };
  }

  const example = roleOf(type) === 'time' ? 'YYYY-MM-DD' : undefined;
</script>

<StepDialog title="Keep or exclude: {name}" {curation} {plan} {onclose}>
  <div class="line">
    <Choice label="Action" choices={{ keep: 'Keep only', exclude: 'Exclude' }} bind:value={mode} />
    <span>rows whose value</span>
    <select aria-label="Test" bind:value={test}>
      {#each Object.entries(TESTS) as [value, label] (value)}<option {value}>
          {label.toLowerCase().replace('null', 'NULL')}
        </option>{/each}
    </select>
  </div>
  {#if test === 'values'}
    <ValueList whole={curation.whole} {column} bind:values />
  {:else if test === 'range'}
    <label class="field">At least <input type="text" placeholder={example} bind:value={from} /></label>
    <label class="field">Less than <input type="text" placeholder={example} bind:value={to} /></label>
  {:else if test !== 'null'}
    <label class="field">Text <input type="text" spellcheck="false" bind:value={text} /></label>
  {/if}
</StepDialog>
