<script lang="ts">
  import { formatAmount } from '../model/formats';
  import type { Place } from '../queries/cells';
  import Change from './Change.svelte';
  import { TOTAL, type Figure, type Sheet } from './sheet';

  interface Props {
    sheet: Sheet;
    figures?: readonly Figure[];
    /** A line above a chart. */
    small?: boolean;
    onrows?: (place: Place) => void;
  }

  const { sheet, figures = sheet.figures, small = false, onrows }: Props = $props();
</script>

<dl class={{ small }}>
  {#each figures as figure (figure.name)}
    {const text = $derived(formatAmount(sheet.amount(TOTAL, figure), figure.format))}
    <div>
      <dt>{figure.label}</dt>
      <dd class="amount">
        {#if onrows}<button class="plain" title="Show the rows" onclick={() => onrows(TOTAL)}>
            {text}
          </button>{:else}{text}{/if}
      </dd>
      {#if sheet.isCompared}
        <dd>
          <Change {sheet} place={TOTAL} {figure} /> from {formatAmount(sheet.earlier(TOTAL, figure), figure.format)}
        </dd>
      {/if}
    </div>
  {/each}
</dl>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: 12px clamp(24px, 4vw, 56px);
    margin: auto;
    padding: 16px 0;
    color: var(--muted);
    text-align: center;
  }
  .amount {
    color: var(--text);
    font-size: clamp(24px, 4vw, 34px);
    font-weight: 600;
    letter-spacing: -0.02em;
    overflow-wrap: anywhere;
  }
  .amount button.plain {
    width: auto;
    padding: 0 4px;
    letter-spacing: inherit;
    white-space: normal;
  }
  .small {
    justify-content: start;
    gap: 0 24px;
    margin: 0;
    padding: 0;
    text-align: left;
  }
  .small div {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 6px;
  }
  .small .amount {
    font-size: 17px;
  }
</style>
