<script lang="ts">
  import { untrack } from 'svelte';
  import type { AddOptions } from '../../client';
  import Dialog from '../controls/Dialog.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import type { Import } from './imports.svelte';

  const { entry, onclose }: { entry: Import; onclose: () => void } = $props();
  const { imports } = getWorkbench();

  type Editable = { -readonly [Option in keyof AddOptions]: AddOptions[Option] };
  const options: Editable = $state(untrack(() => ({ ...entry.options })));

  const CHOICES = [
    {
      option: 'encoding',
      label: 'Encoding',
      values: {
        'UTF-8': undefined,
        'UTF-16': 'utf-16le',
        'Western (Windows-1252)': 'windows-1252',
        'Central European (Windows-1250)': 'windows-1250',
        'Cyrillic (Windows-1251)': 'windows-1251',
        'Japanese (Shift JIS)': 'shift_jis',
        'Korean (EUC-KR)': 'euc-kr',
        'Simplified Chinese (GB18030)': 'gb18030',
        'Traditional Chinese (Big5)': 'big5',
      },
    },
    {
      option: 'delimiter',
      label: 'Delimiter',
      values: { Detect: undefined, Comma: ',', Semicolon: ';', Tab: '\t', Bar: '|' },
    },
    { option: 'quote', label: 'Quote', values: { Double: undefined, Single: "'", None: '' } },
    { option: 'header', label: 'First row', values: { Detect: undefined, 'Column names': true, Data: false } },
    { option: 'decimal', label: 'Decimal mark', values: { Detect: undefined, Point: '.', Comma: ',' } },
    {
      option: 'dateOrder',
      label: 'Date order',
      values: { Detect: undefined, 'Day first': 'dmy', 'Month first': 'mdy' },
    },
    { option: 'padRows', label: 'Short rows', values: { Refuse: undefined, 'Pad with NULL': true } },
  ] as const;

  const COUNTS = [
    { option: 'skipRows', label: 'Lines to skip above' },
    { option: 'footerRows', label: 'Lines to skip below' },
  ] as const;
</script>

<Dialog title="How to read {entry.source}" {onclose}>
  <div>
    {#each CHOICES as { option, label, values } (option)}
      <label>
        {label}
        <select
          onchange={(event) =>
            Object.assign(options, { [option]: Object.values(values)[event.currentTarget.selectedIndex] })}
        >
          {#each Object.entries(values) as [text, value] (text)}
            <option selected={value === options[option]}>{text}</option>
          {/each}
        </select>
      </label>
    {/each}
    {#each COUNTS as { option, label } (option)}
      <label>
        {label}
        <input
          type="number"
          min="0"
          bind:value={() => options[option], (count) => (options[option] = count ?? undefined)}
        />
      </label>
    {/each}
  </div>
  {#if entry.added}<p class="detail">This replaces the rows of {entry.name}.</p>{/if}
  {#snippet actions()}
    <button class="primary" onclick={() => imports.retry(entry, { ...options })}>Read again</button>
  {/snippet}
</Dialog>

<style>
  div {
    display: grid;
    gap: 6px;
    overflow: auto;
    padding: 3px;
  }
  label {
    display: grid;
    grid-template-columns: 2fr minmax(0, 3fr);
    align-items: center;
  }
</style>
