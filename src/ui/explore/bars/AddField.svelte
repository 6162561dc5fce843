<!-- @component A button that offers fields to search among. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { stepFocus } from '../../controls/focus';
  import { search } from '../../search';
  import type { Dimension, Measure } from '../model/fields';
  import FieldIcon from './FieldIcon.svelte';
  import Popover from './Popover.svelte';

  interface Props {
    label: string;
    /** Shown beside the plus. */
    hint?: string;
    /** The hidden ones are found only by searching. */
    fields: readonly (Dimension | Measure)[];
    onchoose: (field: Dimension | Measure) => void;
  }

  const { label, hint, fields, onchoose }: Props = $props();
  const MOST_LISTED = 200;

  let words = $state('');
  const found = $derived(
    words.trim() ? search(fields, words, ({ label }) => [label]) : fields.filter(({ hidden }) => !hidden),
  );
</script>

<Popover class="quiet" heading={label} aria-label={label} onclosed={() => (words = '')}>
  {#snippet button()}<Plus size={14} />{hint}{/snippet}
  {#snippet children(close)}
    {const choose = (field?: Dimension | Measure): void => {
      if (!field) return;
      close();
      onchoose(field);
    }}
    <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
    <form
      onsubmit={(event) => {
        event.preventDefault();
        choose(found.at(0));
      }}
      onkeydown={(event) => {
        if (event.key.startsWith('Arrow'))
          stepFocus(event, [...event.currentTarget.querySelectorAll<HTMLElement>('input, button')]);
      }}
    >
      <input type="search" aria-label="Search fields" placeholder="Search" data-first bind:value={words} />
      <div>
        {#each found.slice(0, MOST_LISTED) as field (field)}
          <button type="button" class="plain" onclick={() => choose(field)}>
            <FieldIcon {field} /><span class="clipped">{field.label}</span>
          </button>
        {:else}
          <p class="detail">No such field.</p>
        {/each}
      </div>
    </form>
  {/snippet}
</Popover>

<style>
  form {
    display: contents;
  }
  div {
    margin: 0 -6px;
    overflow: auto;
  }
  button {
    display: flex;
  }
</style>
