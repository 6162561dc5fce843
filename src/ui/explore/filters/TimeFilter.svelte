<script lang="ts">
  import { untrack } from 'svelte';
  import { requireZone } from '../../../core/zones';
  import Choice from '../../controls/Choice.svelte';
  import Select from '../bars/Select.svelte';
  import ZoneSelect from '../bars/ZoneSelect.svelte';
  import type { Dimension } from '../model/fields';
  import { zoneFor } from '../queries/conditions';
  import { periodOf } from '../queries/scope';
  import type { Source } from '../queries/source';
  import { clockAt, GRAINS, instantOf, type Period } from '../state/calendar';
  import { TIME_UNITS, type FilterOf, type TimeFilter } from '../state/view';
  import { periodText, relativeText } from '../state/wording';
  import { Watch } from '../watch.svelte';

  interface Props {
    dimension: Dimension;
    source: Source;
    zone?: string;
    filter?: TimeFilter;
    onapply: (filter: TimeFilter, zone: string | undefined) => void;
  }

  type Relative = FilterOf<'relative'>;

  const { dimension, source, zone: givenZone, filter, onapply }: Props = $props();
  const DAY = 86_400_000;
  const PRESETS: readonly Pick<Relative, 'count' | 'unit' | 'complete'>[] = [
    { count: 60, unit: 'minute' },
    { count: 24, unit: 'hour' },
    { count: 1, unit: 'day' },
    { count: 1, unit: 'day', complete: true },
    { count: 7, unit: 'day' },
    { count: 30, unit: 'day' },
    { count: 1, unit: 'month' },
    { count: 1, unit: 'month', complete: true },
    { count: 12, unit: 'month' },
    { count: 1, unit: 'year' },
  ];

  const given = untrack(() => filter);
  let kind = $state(given?.kind ?? 'relative');
  let zoneName = $state(untrack(() => givenZone));
  let relative = $state<Relative>(
    given?.kind === 'relative'
      ? { ...given }
      : { kind: 'relative', dimension: untrack(() => dimension.name), count: 7, unit: 'day', anchor: 'newest' },
  );
  /** What the user has typed for each end. */
  const typed = $state<(string | undefined)[]>([undefined, undefined]);

  const isDate = $derived(dimension.type.kind === 'date');
  const zone = $derived(zoneFor(dimension, requireZone(zoneName ?? 'UTC')));
  const suits = (unit: Relative['unit']): boolean => !isDate || GRAINS[unit].unit !== 'millis';
  const isCounted = $derived(Number.isInteger(relative.count) && relative.count >= 1 && relative.count <= 1000);

  const watch = new Watch(
    () => source,
    () => ({ zoneName, relative: { ...relative, count: isCounted ? relative.count : 1 } }),
    ({ zoneName = 'UTC', relative }, source) => periodOf(relative, source, requireZone(zoneName)),
  );

  /** The last of a range of dates is part of it. */
  const ends = $derived(
    (given?.kind === 'fixed' ? [given.from, given.to] : (watch.answer ?? [])).map(
      (instant, end) =>
        typed[end] ?? new Date(clockAt(instant, zone) - (isDate ? end : 0)).toISOString().slice(0, isDate ? 10 : 19),
    ),
  );
  const fixed = $derived.by((): Period => {
    const [from, to] = ends.map((text) => instantOf(Date.parse(isDate ? text : `${text}Z`), zone));
    return [from, isDate ? to + DAY : to];
  });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const [from, to] = fixed;
    if (kind === 'relative') onapply({ ...relative, complete: relative.complete || undefined }, zoneName);
    else if (from < to) onapply({ kind, dimension: dimension.name, from, to }, zoneName);
  }
</script>

<form onsubmit={submit}>
  <Choice label="Kind of range" choices={{ relative: 'Relative', fixed: 'Fixed' }} bind:value={kind} />
  {#if kind === 'relative'}
    <Select
      label="Up to"
      choices={[
        ['newest', 'The newest row'],
        ['now', 'Now'],
      ] as const}
      value={relative.anchor}
      onchange={(anchor) => (relative.anchor = anchor)}
    />
    <div class="presets">
      {#each PRESETS.filter(({ unit }) => suits(unit)) as preset (preset)}
        {const choice = $derived({ ...relative, complete: undefined, ...preset })}
        <button type="button" onclick={() => onapply(choice, zoneName)}>{relativeText(choice)}</button>
      {/each}
    </div>
    <div class="field">
      <span>Or the last</span>
      <div class="controls">
        <input type="number" min="1" max="1000" required aria-label="How many" bind:value={relative.count} />
        <Select
          bare
          label="Unit"
          choices={TIME_UNITS.filter(suits).map((unit) => [unit, `${unit}s`])}
          value={relative.unit}
          onchange={(unit) => (relative.unit = unit)}
        />
      </div>
    </div>
    <label class="tick">
      <input type="checkbox" bind:checked={relative.complete} />Leave out the unfinished {relative.unit}
    </label>
  {:else}
    {#each ['From', isDate ? 'To' : 'Until'] as label, end (end)}
      <label class="field">
        {label}
        <input
          type={isDate ? 'date' : 'datetime-local'}
          step="1"
          max={isDate ? '9999-12-30' : '9999-12-30T00:00'}
          required
          value={ends[end]}
          oninput={({ currentTarget }) => (typed[end] = currentTarget.value)}
        />
      </label>
    {/each}
    {#if fixed[0] >= fixed[1]}<p class="failure" role="alert">The end must come after the start.</p>{/if}
  {/if}
  {#if !isDate}<ZoneSelect zone={zoneName} onchange={(name) => (zoneName = name)} />{/if}
  <div class="controls">
    <p class="detail">{kind === 'relative' && watch.answer ? periodText(watch.answer, zone) : ''}</p>
    <button class="primary">Apply</button>
  </div>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
  }
  .presets {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 4px;
  }
  .detail {
    flex: 1;
  }
  input[type^='date'] {
    min-height: 28px;
    padding: 0 6px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    background: var(--surface);
  }
</style>
