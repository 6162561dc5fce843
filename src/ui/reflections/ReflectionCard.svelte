<script lang="ts">
  import { untrack } from 'svelte';
  import Progress from '../controls/Progress.svelte';
  import Switch from '../controls/Switch.svelte';
  import { formatMoment, formatRoughRows } from '../figures';
  import { getWorkbench } from '../workbench.svelte';
  import FieldGrid from './FieldGrid.svelte';
  import FieldLists from './FieldLists.svelte';
  import Flame from './Flame.svelte';
  import { isComplete, Slot, type Place } from './slot.svelte';
  import TypeIcon from './TypeIcon.svelte';
  import { footprintOf, isReady, PURPOSES, stateOf, summarize, TYPE_NAMES } from './wording';

  interface Props {
    place: Place;
    advanced?: boolean;
    /** For one that does not exist yet: called when it has been made, or is no longer wanted. */
    ondone?: () => void;
  }

  const { place, advanced = false, ondone }: Props = $props();
  const slot = new Slot(getWorkbench(), () => place);
  const { reflection, dataset } = $derived(place);
  const isFixed = $derived(!!reflection?.automatic || place.type === 'EXTERNAL');
  const title = $derived(`${reflection?.automatic ? 'Automatic' : TYPE_NAMES[place.type]} reflection`);

  const builtAs = $derived(reflection?.reflection_id);
  $effect(() => {
    void builtAs;
    untrack(() => isFixed || slot.edit());
  });

  const givenName = $derived(place.name);
  let name = $derived(givenName);
  const isTaken = $derived(
    dataset.reflections.some(
      (other) => other !== reflection && other.reflection_name.toLowerCase() === name.trim().toLowerCase(),
    ),
  );
  const isChanged = $derived(slot.isChanged || name.trim() !== place.name);

  async function save(): Promise<void> {
    if (slot.editing && (await slot.save(slot.editing, name.trim()))) ondone?.();
  }
</script>

<section aria-label={advanced ? place.name : title}>
  <header>
    {#if !ondone}<Switch label="{title} {place.name}" checked={slot.on} onclick={() => slot.toggle()} />{/if}
    <h3><TypeIcon type={place.type} /> {title}</h3>
    {#if advanced && !isFixed}
      <input type="text" aria-label="Name" bind:value={name} />
    {:else if reflection}
      <span class="detail">{place.name}</span>
    {/if}
    {#if reflection}
      {const { words, tone } = $derived(stateOf(reflection))}
      <p class="state">
        {#if isReady(reflection)}<Flame
            starflake={reflection.starflake}
            label={reflection.starflake ? 'Starflake' : 'Can accelerate'}
          />{/if}
        <span class={['badge', tone]}>{words}</span>
        {#if reflection.last_refresh_from_table}
          <span class="detail">
            {formatRoughRows(reflection.record_count ?? 0)} · Footprint {footprintOf(reflection)} · Built
            {formatMoment(reflection.last_refresh_from_table.getTime())}
          </span>
        {/if}
      </p>
    {/if}
  </header>

  <p class="detail">{reflection?.automatic_reason ?? PURPOSES[place.type]}</p>
  {#if reflection && isFixed}
    <p class="fields">{reflection.external_reflection ?? summarize(reflection)}</p>
  {:else if slot.editing && advanced}
    <FieldGrid columns={dataset.columns} bind:layout={slot.editing} />
  {:else if slot.editing}
    <FieldLists columns={dataset.columns} isSuggested={!reflection && !isChanged} bind:layout={slot.editing} />
  {/if}
  {#if slot.failure}<p class="failure box" role="alert">{slot.failure}</p>{/if}

  <footer>
    {#if slot.activity.running}
      <Progress
        activity={slot.activity}
        label={slot.on ? 'Building' : slot.editing ? 'Working' : 'Sampling the data'}
      />
    {:else}
      {#if slot.editing && (isChanged || ondone)}
        <button class="primary" disabled={!isComplete(slot.editing) || !name.trim() || isTaken} onclick={save}>
          Save
        </button>
        <button onclick={() => (ondone ? ondone() : ((name = place.name), slot.revert()))}>Discard</button>
        {#if isTaken}<span class="failure" role="alert">Another reflection has that name.</span>{/if}
      {:else if !slot.editing && !isFixed}
        <button onclick={() => slot.edit()}>Suggest fields</button>
      {/if}
      {#if reflection && advanced}<button class="remove" onclick={() => slot.remove()}>Remove</button>{/if}
    {/if}
  </footer>
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: 10px;
    min-width: 0;
    padding: 14px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  header,
  footer,
  .state {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 10px;
  }
  footer:not(:has(*)) {
    display: none;
  }
  h3 {
    font-size: 14px;
    font-weight: 600;
  }
  .state,
  .remove {
    margin-left: auto;
  }
  .fields {
    overflow-wrap: anywhere;
  }
</style>
