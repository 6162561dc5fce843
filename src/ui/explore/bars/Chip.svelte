<!-- @component A filter, a split or a measure in its bar. It opens its settings. -->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import { draggable, type Dragged } from './drag.svelte';
  import Popover from './Popover.svelte';

  interface Props {
    label: string;
    detail?: string;
    item: Dragged;
    children: Snippet<[close: () => void]>;
    /** Where it is among the others, if their order counts. `move` takes the place of the one to come after it. */
    order?: { index: number; count: number; move: (index: number) => void };
    /** What is being dragged would land just before it. */
    isNext?: boolean;
    startsOpen?: boolean;
    onclosed?: () => void;
    onremove?: () => void;
  }

  const {
    label,
    detail,
    item,
    children: settings,
    order,
    isNext = false,
    startsOpen,
    onclosed,
    onremove,
  }: Props = $props();

  let chip: HTMLElement;
  /** Text in the settings can be selected only while the chip cannot be dragged. */
  let isOpen = $state(false);

  /** The focus stays in the bar. */
  function remove(): void {
    chip.parentElement?.querySelector<HTMLElement>(':scope > button')?.focus();
    onremove?.();
  }
</script>

<div
  bind:this={chip}
  class={{ chip: true, isNext }}
  data-item
  {...draggable(item)}
  draggable={!isOpen}
  ontogglecapture={({ newState }) => (isOpen = newState === 'open')}
>
  <Popover heading={label} {startsOpen} {onclosed}>
    {#snippet button()}
      <span class="label clipped">{label}</span>
      {#if detail}<span class="clipped">{detail}</span>{/if}
    {/snippet}
    {#snippet children(close)}
      {@render settings(close)}
      {#if order && order.count > 1}
        {const moveTo = (index: number): void => {
          close();
          order.move(index);
        }}
        <div class="controls">
          <button disabled={order.index === 0} onclick={() => moveTo(order.index - 1)}>
            <ArrowLeft size={14} />Move earlier
          </button>
          <button disabled={order.index === order.count - 1} onclick={() => moveTo(order.index + 2)}>
            Move later<ArrowRight size={14} />
          </button>
        </div>
      {/if}
    {/snippet}
  </Popover>
  {#if onremove}<button class="remove" aria-label="Remove {label}" onclick={remove}><X size={12} /></button>{/if}
</div>

<style>
  .chip {
    display: flex;
    max-width: min(100%, 380px);
    border-radius: var(--radius);
    background: var(--accent-wash);
  }
  .isNext {
    box-shadow: -4px 0 0 -1px var(--accent);
  }
  .chip > :global(button) {
    min-width: 0;
    min-height: 26px;
    padding: 0 8px;
    border: 0;
    background: none;
  }
  .chip > :global(button:hover) {
    background: color-mix(in srgb, var(--accent) 12%, transparent);
  }
  .chip:has(.remove) > :global(button:first-child) {
    padding-right: 3px;
  }
  .chip > .remove {
    flex: none;
    width: 24px;
    padding: 0;
  }
  .label:not(:last-child) {
    flex: none;
    max-width: 14em;
  }
  .label {
    font-weight: 600;
  }
  @media (pointer: coarse) {
    .chip > :global(button) {
      min-height: 36px;
    }
    .chip > .remove {
      width: 32px;
    }
  }
</style>
