<script lang="ts">
  import { isNumeric } from '../../../core/types';
  import { formatCount } from '../../figures';
  import { textsOf, type Result } from '../result';
  import Rows from '../Rows.svelte';

  interface Props {
    label: string;
    result: Result;
    /** Some of its rows, in place of all. */
    only?: Result['rows'];
  }

  const { label, result, only }: Props = $props();
  const MOST_SHOWN = 100;

  const rows = $derived((only ?? result.rows).slice(0, MOST_SHOWN).map((row) => textsOf(result, row)));
  const count = $derived(only?.length ?? result.profile.rowCount);
  const isCut = $derived(result.profile.partial.includes('truncated'));
</script>

<Rows
  {label}
  {rows}
  columns={result.fields.map(({ name }) => name)}
  numeric={result.fields.map(({ type }) => isNumeric(type))}
/>
{#if count > rows.length}
  <p class="detail">The first {rows.length} of {isCut ? 'over' : ''} {formatCount(count, 'row')}</p>
{:else if count === 0}
  <p class="detail">No rows</p>
{/if}
