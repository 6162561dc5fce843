<script lang="ts">
  import { onMount } from 'svelte';
  import type { Reflection } from '../catalog/items';
  import Progress from '../controls/Progress.svelte';
  import Switch from '../controls/Switch.svelte';
  import { formatRoughRows } from '../figures';
  import { getWorkbench } from '../workbench.svelte';
  import FieldsDialog from './FieldsDialog.svelte';
  import { Slot, type Place } from './slot.svelte';
  import { footprintOf, isReady, stateOf, summarize, TYPE_NAMES } from './wording';

  const { place }: { place: Place } = $props();
  const slot = new Slot(getWorkbench(), () => place);

  // Only a stored table is read unasked. If that fails, so does switching on, which says why.
  onMount(() => {
    if (!place.reflection && place.dataset.kind === 'table') slot.suggest().catch(() => undefined);
  });

  const kind = $derived(place.reflection?.automatic ? 'Automatic' : TYPE_NAMES[place.type]);
  const summary = $derived(slot.fields ? summarize(slot.fields) : 'With suggested fields');

  function describeState(reflection: Reflection): string {
    const size = isReady(reflection) ? [formatRoughRows(reflection.record_count ?? 0), footprintOf(reflection)] : [];
    return [stateOf(reflection).words, ...size].join(' · ');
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
      {#if slot.failure}<p class="failure" role="alert">{slot.failure}</p>{/if}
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
