<script lang="ts" generics="Value">
  import Redo2 from '@lucide/svelte/icons/redo-2';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { Undo } from './undo.svelte';

  const { value, onchange }: { value: Value; onchange: (value: Value) => void } = $props();
  const steps = new Undo(
    () => value,
    (earlier) => onchange(earlier),
  );
</script>

<svelte:window onkeydown={(event) => steps.onkeydown(event)} />

<button class="quiet" aria-label="Undo" title="Undo" disabled={!steps.canUndo} onclick={() => steps.undo()}>
  <Undo2 size={15} />
</button>
<button class="quiet" aria-label="Redo" title="Redo" disabled={!steps.canRedo} onclick={() => steps.redo()}>
  <Redo2 size={15} />
</button>
