<!-- @component Each leaf field's values and levels. The entry that is pointed at is put into words. -->
<script lang="ts">
  import { colorOf } from '../../../charts/colors';
  import ValueText from '../../../results/ValueText.svelte';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';
  import { meaningOf, MOST_RECORDS, readStripes } from './columns';

  const { workspace, options }: FigureProps = $props();
  const MOST_ENTRIES = 40;
  const drawing = new Drawing(
    () => workspace,
    (db, signal) => readStripes(db, options.table, signal),
  );

  let chosen = $state.raw<{ field: string; index: number }>();
  const stripe = $derived(drawing.value?.find(({ field }) => field === chosen?.field));
  const entry = $derived(chosen && stripe?.entries.at(chosen.index));
</script>

<Drawn {drawing}>
  {#snippet children(stripes)}
    {const records = $derived(stripes.at(0)?.entries.at(-1)?.record ?? 0)}
    <div class="stripes">
      {#each stripes as { field, entries }, at (at)}
        <table>
          <caption>{field}</caption>
          <thead>
            <tr><th>value</th><th title="Repetition level">r</th><th title="Definition level">d</th></tr>
          </thead>
          <tbody>
            {#each entries.slice(0, MOST_ENTRIES) as row, index (index)}
              {const choose = () => (chosen = { field, index })}
              <tr class={{ chosen: row === entry }} style:--record={colorOf(row.record - 1)} onpointerenter={choose}>
                <td><button onfocus={choose} onclick={choose}><ValueText text={row.value} /></button></td>
                <td>{row.repetition_level}</td>
                <td>{row.definition_level}</td>
              </tr>
            {/each}
            {#if entries.length > MOST_ENTRIES}<tr><td colspan="3">…</td></tr>{/if}
          </tbody>
        </table>
      {/each}
    </div>
    <p class="controls detail">
      {#each { length: records }, index}<span style:--record={colorOf(index)}>Record {index + 1}</span>{/each}
      {#if records === MOST_RECORDS}Later ones are not drawn.{/if}
    </p>
    <div class="meaning" role="status">
      {#if stripe && entry}
        {const [repetition, definition] = $derived(meaningOf(stripe, entry))}
        <p><strong>r = {entry.repetition_level}</strong> {repetition}</p>
        <p><strong>d = {entry.definition_level}</strong> {definition}</p>
      {:else}
        <p>Point at an entry to read its levels in words.</p>
      {/if}
    </div>
  {/snippet}
</Drawn>

<style>
  .stripes {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(max(150px, 28%), 100%), 1fr));
    align-items: start;
    gap: 16px 14px;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }
  caption {
    padding-bottom: 2px;
    font-size: clamp(11px, 2.2cqi, 12px);
    font-weight: 600;
    text-align: left;
    overflow-wrap: anywhere;
  }
  th {
    color: var(--muted);
    font-size: 11px;
    font-weight: 500;
  }
  th:first-child {
    padding-left: 10px;
    text-align: left;
  }
  th + th,
  td + td {
    width: 26px;
    text-align: center;
  }
  td {
    padding: 0;
    border-top: 2px solid var(--surface);
    background: color-mix(in srgb, var(--record) 9%, transparent);
  }
  td:first-child {
    box-shadow: inset 3px 0 var(--record);
  }
  td + td {
    font-weight: 600;
  }
  .chosen {
    outline: 2px solid var(--record);
    outline-offset: -1px;
  }
  button,
  button:hover {
    display: flex;
    justify-content: start;
    width: 100%;
    min-height: 24px;
    padding-right: 0;
    border: 0;
    background: none;
    font: 12px var(--mono);
  }
  span {
    padding-left: 6px;
    border-left: 3px solid var(--record);
    line-height: 1.1;
  }
  .meaning {
    display: grid;
    align-content: center;
    min-height: 56px;
    padding: 8px 12px;
    border-radius: var(--radius);
    background: var(--panel);
    overflow-wrap: anywhere;
  }
  strong {
    margin-right: 8px;
    color: var(--accent);
  }
</style>
