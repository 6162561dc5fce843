<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';
  import FieldGrid from './FieldGrid.svelte';
  import type { Layout } from './layout';
  import { isComplete, type Place, type Slot } from './slot.svelte';
  import { PURPOSES } from './wording';

  let { slot, place, layout = $bindable() }: { slot: Slot; place: Place; layout: Layout } = $props();
</script>

<Dialog title="Fields of {place.name}" wide onclose={() => (slot.editing = undefined)}>
  <p class="detail">{PURPOSES[layout.type]}</p>
  <FieldGrid columns={place.dataset.columns} bind:layout />
  {#snippet actions()}
    {#if place.reflection}<button type="button" onclick={() => slot.remove()}>Remove</button>{/if}
    <button class="primary" disabled={!isComplete(layout)} onclick={() => slot.save(layout)}>Save and build</button>
  {/snippet}
</Dialog>
