<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import type { MenuItem } from '../controls/menu-item';
  import Menu from '../controls/Menu.svelte';
  import type { GridColumn } from './columns';
  import type { Sorting } from './sorting';

  interface Props {
    id: string;
    column: GridColumn;
    active: boolean;
    sorting?: Sorting;
    actions?: () => readonly MenuItem[];
    onpress: (event: MouseEvent) => void;
    /** Without a width, to what its values need. */
    onresize: (width?: number) => void;
  }

  const { id, column, active, sorting, actions, onpress, onresize }: Props = $props();
  const { index, name, type, numeric, left, width } = $derived(column);
  const order = $derived(sorting?.column === index ? (sorting.descending ? 'descending' : 'ascending') : undefined);

  /** Where the pointer would be at a width of nothing. */
  let origin = 0;

  function grab(event: PointerEvent & { currentTarget: Element }): void {
    origin = event.clientX - width;
    event.currentTarget.setPointerCapture(event.pointerId);
  }
</script>

<!-- The grid keeps the focus, and has keys for all that the pointer does here. -->
<div
  {id}
  role="columnheader"
  aria-colindex={index + 1}
  aria-label={name}
  aria-sort={order}
  class={{ numeric, active }}
  style:left="calc(var(--gutter) + {left}px)"
  style:width="{width}px"
>
  <div class="names" role="presentation" title="{name} ({type})" onclick={onpress}>
    <p>
      <span class="clipped">{name}</span>
      {#if order === 'ascending'}<ArrowUp size={12} />{:else if order}<ArrowDown size={12} />{/if}
    </p>
    <p class={['type', { 'beside-menu': actions }]}><span class="clipped">{type}</span></p>
  </div>
  {#if actions}<Menu label="Menu of {name}" items={actions()} tabindex={-1}><span class="chevron"></span></Menu>{/if}
  <div
    class="handle"
    role="presentation"
    onpointerdown={grab}
    onpointermove={({ currentTarget, pointerId, clientX }) =>
      currentTarget.hasPointerCapture(pointerId) && onresize(clientX - origin)}
    ondblclick={() => onresize()}
  ></div>
</div>

<style>
  [role='columnheader'] {
    position: absolute;
    height: 100%;
    border-right: 1px solid var(--line);
    font: 13px / 16px var(--sans);
  }
  [role='columnheader'] > :global(button) {
    position: absolute;
    inset: auto 3px 0 auto;
  }
  .names {
    height: 100%;
    padding: 5px 10px;
    cursor: pointer;
  }
  .beside-menu {
    margin-right: 16px;
  }
  p {
    display: flex;
    align-items: center;
    gap: 3px;
    color: var(--accent);
    font-size: 12px;
    font-weight: 600;
  }
  p span {
    color: var(--text);
  }
  .numeric p {
    flex-direction: row-reverse;
  }
  .type {
    padding-top: 2px;
  }
  .type span {
    color: var(--muted);
    font-size: 10px;
    font-weight: normal;
  }
  .chevron {
    width: 6px;
    height: 6px;
    margin: 0 4px;
    border: solid;
    border-width: 0 1.5px 1.5px 0;
    rotate: 45deg;
  }
  .handle {
    position: absolute;
    inset: 0 -1px 0 auto;
    width: 6px;
    cursor: col-resize;
    touch-action: none;
  }
  .handle:hover {
    border-right: 2px solid var(--accent);
  }
  :global([role='grid']:focus) .active {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
</style>
