<script lang="ts">
  import { onMount } from 'svelte';
  import { isRefreshing } from '../catalog.svelte';
  import type { Reflection } from '../catalog/items';
  import Progress from '../controls/Progress.svelte';
  import Switch from '../controls/Switch.svelte';
  import { formatBytes, formatRoughRows } from '../figures';
  import { getWorkbench } from '../workbench.svelte';
  import FieldsDialog from './FieldsDialog.svelte';
  import { Slot, type Place } from './slot.svelte';

  const { place }: { place: Place } = $props();
  const slot = new Slot(getWorkbench(), () => place);

  // Only a stored table is read unasked. If that fails, so does switching on, which says why.
  onMount(() => {
    if (!place.reflection && place.dataset.kind === 'table') slot.suggest().catch(() => undefined);
  });

  const kind = $derived(place.reflection?.automatic ? 'Automatic' : place.type === 'RAW' ? 'Raw' : 'Aggregation');
  const summary = $derived.by(() => {
    if (!slot.fields) return 'With suggested fields';
    const { display_columns, sort_columns, dimensions, measures } = slot.fields;
    const parts = [
      display_columns || measures?.replace(/ \([A-Z, ]+\)(?=, |$)/g, '') || 'Row counts',
      dimensions && `by ${dimensions}`,
      sort_columns && `in order of ${sort_columns}`,
    ];
    return parts.filter(Boolean).join(' ');
  });
  const failure = $derived.by(() => {
    const { error } = slot.activity;
    return error && error.code !== 'cancelled' ? error.message : place.reflection?.last_failure_message;
  });

  function describeState(reflection: Reflection): string {
    if (isRefreshing(reflection)) return 'Refreshing…';
    if (reflection.status === 'DISABLED') return 'Off';
    if (reflection.status.startsWith('CANNOT_ACCELERATE')) return 'Out of date';
    if (!reflection.status.startsWith('CAN_ACCELERATE')) return 'Cannot be used';
    const size = formatBytes(reflection.current_footprint_bytes ?? 0);
    return `Ready · ${formatRoughRows(reflection.record_count ?? 0)} · ${size}`;
  }
</script>

<div class="reflection" role="group" aria-label={place.name}>
  <Switch label="{kind} reflection {place.name}" checked={slot.on} onclick={() => slot.toggle()} />
  <p class="clipped" title={place.name}>
    {kind}
    {#if place.reflection}<span class="detail">{place.name}</span>{/if}
  </p>
  <button class="quiet" aria-label="Edit {place.name}" disabled={slot.activity.running} onclick={() => slot.edit()}>
    Edit
  </button>
  <div class="about">
    <p class="detail summary" title={summary}>{summary}</p>
    {#if slot.activity.running}
      <Progress activity={slot.activity} label={slot.on ? 'Building' : 'Working'} />
    {:else}
      {#if place.reflection}<p class={['detail state', { on: slot.on }]}>{describeState(place.reflection)}</p>{/if}
      {#if place.reflection?.automatic}<p class="detail">{place.reflection.automatic_reason}</p>{/if}
      {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
    {/if}
  </div>
</div>
{#if slot.editing}<FieldsDialog {slot} {place} bind:layout={slot.editing} />{/if}

<style>
  .reflection {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    column-gap: 8px;
    margin-top: 4px;
  }
  .quiet,
  .about {
    font-size: 12px;
  }
  .about {
    grid-column: 2 / span 2;
  }
  .summary {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .state.on {
    color: var(--accent);
  }
</style>
