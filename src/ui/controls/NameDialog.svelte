<script lang="ts">
  import { untrack } from 'svelte';
  import { Activity } from '../activity.svelte';
  import Dialog from './Dialog.svelte';
  import NameField from './NameField.svelte';

  interface Props {
    title: string;
    initial: string;
    /** Why a name is asked for. */
    note?: string;
    /** The names of what may be replaced. */
    taken?: readonly string[];
    onname: (name: string, replaces: boolean) => Promise<unknown>;
    onclose: () => void;
  }

  const { title, initial, note, taken = [], onname, onclose }: Props = $props();
  const activity = new Activity();

  let name = $state(untrack(() => initial));
  const replaces = $derived(taken.some((other) => other.toLowerCase() === name.trim().toLowerCase()));
</script>

<Dialog {title} {activity} onsubmit={() => activity.run(() => onname(name.trim(), replaces))} {onclose}>
  {#if note}<p class="failure box" role="alert">{note}</p>{/if}
  <NameField bind:value={name} />
  {#if replaces}<p class="detail" role="status">This name is taken. Saving replaces what has it.</p>{/if}
  {#snippet actions()}
    <button class={replaces ? 'destructive' : 'primary'} disabled={!name.trim()}>
      {replaces ? 'Replace' : 'Save'}
    </button>
  {/snippet}
</Dialog>
