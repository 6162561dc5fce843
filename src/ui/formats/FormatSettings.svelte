<script lang="ts">
  import { untrack } from 'svelte';
  import type { Preview } from '../../client';
  import { SETTINGS, TABULAR } from './choices';
  import { LABELS } from './labels';
  import type { Settings } from './preview.svelte';

  let { options = $bindable(), preview }: { options: Settings; preview?: Preview } = $props();

  /** Until a file has been read, any setting may be the one that it needs. */
  const format = $derived(options.format ?? preview?.options.format);
  const applies = (formats?: readonly string[]): boolean => !formats || !format || formats.includes(format);
  const found: Settings = $derived({ ...preview?.options });
  const set = (option: keyof Settings, value: unknown): unknown => Object.assign(options, { [option]: value });

  /** The first choice leaves an option out. It tells what the reader then takes. */
  function firstText(option: keyof Settings, values: Readonly<Record<string, unknown>>): string {
    const [[text], ...others] = Object.entries(values);
    const taken = options[option] === undefined && others.find(([, value]) => value === found[option])?.[0];
    return taken ? `${taken} (found)` : text;
  }

  let nullWords = $state(untrack(() => options.nullWords?.join(', ') ?? ''));
  function setNullWords(text: string): void {
    nullWords = text;
    const words = text.split(',').flatMap((word) => word.trim() || []);
    options.nullWords = words.length > 0 ? words : undefined;
  }
</script>

<div role="group" aria-label="Format settings">
  {#if preview?.sheets}
    <label>
      {LABELS.sheet}
      <select
        bind:value={() => options.sheet ?? found.sheet, (sheet) => Object.assign(options, { sheet, types: undefined })}
      >
        {#each preview.sheets as sheet (sheet)}<option>{sheet}</option>{/each}
      </select>
    </label>
  {/if}
  {#each SETTINGS.filter(({ formats }) => applies(formats)) as { option, values } (option)}
    <label>
      {LABELS[option]}
      {#if values}
        <select onchange={(event) => set(option, Object.values(values)[event.currentTarget.selectedIndex])}>
          {#each Object.entries(values) as [text, value], index (text)}
            <option selected={value === options[option]}>{index === 0 ? firstText(option, values) : text}</option>
          {/each}
        </select>
      {:else}
        <input
          type="number"
          min="0"
          placeholder={String(found[option] ?? 0)}
          bind:value={() => options[option], (count) => set(option, count ?? undefined)}
        />
      {/if}
    </label>
  {/each}
  {#if applies(TABULAR)}
    <label>
      {LABELS.nullWords}
      <input
        type="text"
        placeholder={found.nullWords?.join(', ') || 'Such as N/A, -'}
        bind:value={() => nullWords, setNullWords}
      />
    </label>
  {/if}
  {#if format === 'json'}
    <label class="whole">
      {LABELS.schema}
      <textarea
        class="code"
        rows="3"
        spellcheck="false"
        placeholder={'Optional: message M { required int64 id; repeated string tags; }'}
        bind:value={() => options.schema ?? '', (text) => (options.schema = text.trim() ? text : undefined)}></textarea>
    </label>
  {/if}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(150px, 1fr));
    gap: 8px 10px;
  }
  label {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    color: var(--muted);
    font-size: 12px;
  }
  label > * {
    color: var(--text);
  }
  .whole {
    grid-column: 1 / -1;
  }
</style>
