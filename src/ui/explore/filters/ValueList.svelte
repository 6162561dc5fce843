<!-- @component A dimension's most frequent values, of those that match, with their counts. -->
<script lang="ts">
  import { stepFocus } from '../../controls/focus';
  import type { Dimension } from '../model/fields';
  import { formatAmount } from '../model/formats';
  import type { ValueFilter } from '../queries/conditions';
  import { Inquiry } from '../queries/inquiry';
  import type { Filtering } from '../queries/scope';
  import type { Source } from '../queries/source';
  import { commonValues } from '../queries/values';
  import type { Key } from '../state/view';
  import { isAbsent, keyText } from '../state/wording';
  import Waiting from '../views/Waiting.svelte';
  import { Watch } from '../watch.svelte';

  interface Props {
    source: Source;
    dimension: Dimension;
    filtering: Filtering;
    match?: ValueFilter;
    /** Listed first, whether or not they are frequent. */
    first?: readonly Key[];
    /** With these, the values can be ticked. */
    chosen?: readonly Key[];
    ontoggle?: (key: Key) => void;
  }

  const { source, dimension, filtering, match, first = [], chosen, ontoggle }: Props = $props();
  const LISTED = 100;

  /** It does not follow a stream, so that values hold still under the pointer. */
  // svelte-ignore state_referenced_locally
  const still = source;
  const watch = new Watch(
    () => still,
    () => ({ filtering, match }),
    async ({ filtering, match }, source, signal) =>
      commonValues(await Inquiry.open(source, filtering, signal), dimension, LISTED + 1, match),
  );
  const counts = $derived(new Map(watch.answer?.slice(0, LISTED).map(({ key, count }) => [key, count])));
  const keys = $derived([...new Set([...(match ? [] : first), ...counts.keys()])]);

  export const hasFailed = (): boolean => !!watch.activity.error;
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  class="values"
  role="group"
  aria-label="Values"
  aria-busy={watch.isBusy}
  tabindex={chosen ? undefined : 0}
  onkeydown={(event) => stepFocus(event, [...event.currentTarget.querySelectorAll('input')])}
>
  <Waiting {watch} />
  {#if !watch.activity.error}
    {#each keys as key, index (key)}
      <svelte:element this={chosen ? 'label' : 'div'} class="tick">
        {#if chosen}
          <input
            type="checkbox"
            tabindex={index ? -1 : 0}
            checked={chosen.includes(key)}
            onchange={() => ontoggle?.(key)}
          />
        {/if}
        <span class={['clipped', { absent: isAbsent(key) }]} title={keyText(key)}>{keyText(key)}</span>
        <span class="detail">{counts.has(key) ? formatAmount(counts.get(key)) : ''}</span>
      </svelte:element>
    {/each}
    {#if watch.answer?.length === 0}
      <p class="detail">No values match.</p>
    {:else if watch.answer && watch.answer.length > LISTED}
      <p class="detail">These are the {LISTED} most frequent. Type to find others.</p>
    {/if}
  {/if}
</div>

<style>
  .values {
    position: relative;
    flex: 0 1 250px;
    min-height: 90px;
    margin: 0 -6px;
    overflow: auto;
  }
  .tick {
    min-height: 26px;
    padding: 0 6px;
    border-radius: var(--radius);
  }
  label.tick:hover {
    background: var(--hover);
  }
  .clipped {
    flex: 1;
  }
  p {
    padding: 6px;
  }
</style>
