<!-- @component A few rows as a plain table. -->
<script lang="ts">
  import ValueText from '../results/ValueText.svelte';

  interface Props {
    label: string;
    columns: readonly string[];
    rows: readonly (readonly unknown[])[];
    /** Which columns hold numbers. The default goes by the values. */
    numeric?: readonly boolean[];
  }

  const { label, columns, rows, ...given }: Props = $props();
  const numeric = $derived(given.numeric ?? columns.map((_, at) => rows.some((row) => typeof row[at] === 'number')));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (It scrolls.) -->
<div class="scrolls" role="group" aria-label={label} tabindex="0">
  <table class="listing" aria-label={label}>
    <thead>
      <tr>
        {#each columns as name, at (at)}<th class={{ number: numeric[at] }}>{name}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as row, index (index)}
        <tr>
          {#each row as value, at (at)}
            <td class={{ number: numeric[at] }}><ValueText text={value === null ? null : String(value)} /></td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  div {
    max-height: 290px;
  }
  div > table.listing {
    width: auto;
    min-width: 40%;
  }
  th {
    position: sticky;
    top: 0;
    background: var(--surface);
  }
  table.listing td {
    padding-block: 4px;
  }
</style>
