<!-- @component A list of like settings, each on a line, that the user adds to and removes from. -->
<script lang="ts" generics="Line">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    /** What one of them is called. */
    noun: string;
    lines: Line[];
    fresh: () => Line;
    children: Snippet<[index: number]>;
  }

  let { label, noun, lines = $bindable(), fresh, children }: Props = $props();
</script>

<div class="field" role="group" aria-label={label}>
  <span>{label}</span>
  <div class="lines">
    {#each lines.keys() as index (index)}
      <div class="line">
        {@render children(index)}
        <button
          type="button"
          class="quiet"
          aria-label="Remove {noun} {index + 1}"
          onclick={() => (lines = lines.toSpliced(index, 1))}
        >
          <X size={14} />
        </button>
      </div>
    {/each}
    <button type="button" class="quiet" onclick={() => (lines = [...lines, fresh()])}>
      <Plus size={14} />Add a {noun}
    </button>
  </div>
</div>

<style>
  .field {
    align-items: start;
  }
  span {
    padding-top: 4px;
  }
  .lines {
    display: grid;
    justify-items: start;
    gap: 4px;
  }
</style>
