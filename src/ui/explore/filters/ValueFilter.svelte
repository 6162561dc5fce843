<!-- @component The settings of a filter on anything but time. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import Choice from '../../controls/Choice.svelte';
  import type { Dimension } from '../model/fields';
  import type { ValueFilter } from '../queries/conditions';
  import type { Filtering } from '../queries/scope';
  import type { Source } from '../queries/source';
  import { toggled } from '../state/edits';
  import { MOST_VALUES, type Key } from '../state/view';
  import ValueList from './ValueList.svelte';

  interface Props {
    dimension: Dimension;
    source: Source;
    filter?: ValueFilter;
    others: Filtering;
    /** Undefined where nothing is chosen. */
    onapply: (filter: ValueFilter | undefined) => void;
  }

  const { dimension, source, filter, others, onapply }: Props = $props();
  const TEXT_KINDS = { values: 'Values', contains: 'Contains', regexp: 'Pattern' };
  const PROMPTS = { values: 'Search values', contains: 'Text to look for', regexp: 'Regular expression' };

  const given = untrack(() => filter);
  const first = given?.kind === 'values' ? given.values : [];
  let kind = $state(given?.kind ?? untrack(() => (dimension.isContinuous ? 'range' : 'values')));
  let values = $state.raw<Key[]>(first);
  let text = $state(given && 'text' in given ? given.text : '');
  let from = $state(given?.kind === 'range' ? given.from : undefined);
  let to = $state(given?.kind === 'range' ? given.to : undefined);
  let exclude = $state(given?.exclude ?? false);
  let list = $state<ValueList>();

  const kinds = $derived(dimension.kind === 'number' ? { range: 'Range', ...TEXT_KINDS } : TEXT_KINDS);
  const isBackwards = $derived(typeof from === 'number' && typeof to === 'number' && from >= to);

  const draft = $derived.by((): ValueFilter | undefined => {
    const common = { dimension: dimension.name, exclude: exclude || undefined };
    if (kind === 'values') return values.length > 0 ? { kind, ...common, values } : undefined;
    if (kind !== 'range') return text ? { kind, ...common, text } : undefined;
    return (from ?? to ?? undefined) === undefined
      ? undefined
      : { kind, ...common, from: from ?? undefined, to: to ?? undefined };
  });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (kind === 'range' ? !isBackwards : !(kind === 'regexp' && list?.hasFailed())) onapply(draft);
  }

  /** Several lines, as from a spreadsheet's column, are chosen at once. */
  function paste(event: ClipboardEvent): void {
    const lines = event.clipboardData?.getData('text').split(/\r?\n/).filter(Boolean) ?? [];
    if (kind !== 'values' || dimension.type.kind !== 'varchar' || lines.length < 2) return;
    event.preventDefault();
    values = [...new Set([...values, ...lines])];
  }
</script>

<form onsubmit={submit}>
  {#if dimension.kind !== 'boolean'}
    <Choice label="Kind of filter" choices={kinds as Record<typeof kind, string>} bind:value={kind} />
  {/if}
  {#if kind === 'range'}
    <label class="field">
      At least<input type="number" step="any" placeholder="Any" data-first bind:value={from} />
    </label>
    <label class="field">Under<input type="number" step="any" placeholder="Any" bind:value={to} /></label>
    {#if isBackwards}<p class="failure" role="alert">The second number must be greater than the first.</p>{/if}
  {:else}
    {#if dimension.kind !== 'boolean'}
      <input
        type="search"
        maxlength="2000"
        aria-label={PROMPTS[kind]}
        placeholder={PROMPTS[kind]}
        data-first
        bind:value={text}
        onpaste={paste}
      />
    {/if}
    <ValueList
      bind:this={list}
      {source}
      {dimension}
      filtering={others}
      match={text ? { kind: kind === 'regexp' ? kind : 'contains', dimension: dimension.name, text } : undefined}
      {first}
      chosen={kind === 'values' ? values : undefined}
      ontoggle={(key) => (values = toggled(values, key))}
    />
  {/if}
  {#if values.length > MOST_VALUES}<p class="failure" role="alert">A filter takes at most {MOST_VALUES} values.</p>{/if}
  <div class="controls">
    <label class="tick"><input type="checkbox" bind:checked={exclude} />Exclude these</label>
    {#if kind === 'values' && values.length > 0}
      <button type="button" class="quiet" onclick={() => (values = [])}>Clear {values.length}</button>
    {/if}
    <button class="primary" disabled={values.length > MOST_VALUES}>Apply</button>
  </div>
</form>

<style>
  form {
    display: contents;
  }
  .controls .tick {
    margin-right: auto;
  }
</style>
