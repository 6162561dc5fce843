<script lang="ts">
  import type { Snippet } from 'svelte';
  import { stepFocus } from './focus';
  import type { MenuItem } from './menu-item';

  interface Props {
    label: string;
    items: readonly MenuItem[];
    tabindex?: number;
    children: Snippet;
  }

  const { label, items, tabindex, children }: Props = $props();
  const id = $props.id();
  const MARGIN = 6;

  let button: HTMLButtonElement;
  let menu: HTMLElement;
  let open = $state(false);

  /** Below its button where there is room, otherwise above, and otherwise as low as it fits. */
  function place(): void {
    const { top, right, bottom } = button.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = menu;
    menu.style.left = `${Math.max(MARGIN, right - width)}px`;
    const lowest = innerHeight - height - MARGIN;
    menu.style.top = `${bottom < lowest ? bottom : top - height > MARGIN ? top - height : lowest}px`;
    menu.querySelector('button')?.focus();
  }

  $effect(() => {
    if (open) place();
  });

  function choose({ run }: MenuItem): void {
    menu.hidePopover();
    button.focus();
    run();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Tab') menu.hidePopover();
    else stepFocus(event, [...menu.querySelectorAll('button')]);
  }
</script>

<button bind:this={button} class="quiet" {tabindex} aria-label={label} aria-haspopup="menu" popovertarget={id}>
  {@render children()}
</button>
<div
  bind:this={menu}
  {id}
  popover
  role="menu"
  aria-label={label}
  tabindex="-1"
  ontoggle={({ newState }) => (open = newState === 'open')}
  {onkeydown}
>
  {#if open}
    {#each items as item (item.label)}
      {#if item.divided}<hr />{/if}
      <button role="menuitem" tabindex="-1" onclick={() => choose(item)}>{item.label}</button>
    {/each}
  {/if}
</div>

<style>
  div {
    inset: auto;
    min-width: 170px;
    max-height: calc(100dvh - 12px);
    padding: 4px;
    border: 1px solid var(--edge);
    border-radius: 7px;
    background: var(--surface);
    color: var(--text);
    box-shadow: 0 6px 20px #0003;
  }
  hr {
    margin: 4px -4px;
    border: 0;
    border-top: 1px solid var(--line);
  }
  div:not(:has(button)) {
    opacity: 0;
  }
  div button {
    display: flex;
    justify-content: start;
    width: 100%;
    border: 0;
    outline-offset: -2px;
  }
</style>
