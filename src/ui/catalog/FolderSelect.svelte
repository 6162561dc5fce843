<script lang="ts">
  import { getWorkbench } from '../workbench.svelte';
  import { liesIn, trailOf } from './paths';
  import { destinations } from './tree';

  interface Props {
    /** A path as SQL spells it. Null is the top, where only spaces are. */
    value: string | null;
    /** The folder that is being moved, which cannot go into itself. */
    outside?: string;
  }

  let { value = $bindable(), outside }: Props = $props();
  const { catalog } = getWorkbench();
  const isAtTop = value === null;
</script>

<label class="field">
  Place
  <select bind:value>
    {#if isAtTop}<option value={null}>At the top, as a space</option>{/if}
    {#each destinations(catalog).filter(({ path }) => !outside || !liesIn(path, outside)) as { path } (path)}
      <option value={path}>{trailOf(path)}</option>
    {/each}
  </select>
</label>
