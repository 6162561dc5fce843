<script lang="ts">
  import type { Snippet } from 'svelte';
  import { stepFocus } from './focus';
  import type { MenuItem } from './menu-item';

  const { label, items, children }: { label: string; items: readonly MenuItem[]; children: Snippet } = $props();
  const id = $props.id();
  const MARGIN = 6;

  let button: HTMLButtonElement;
  let menu: HTMLElement;
  let open = $state(false);

  /** Below its button where there is room, and otherwise above. */
  function place(): void {
    const { top, right, bottom } = button.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = menu;
    menu.style.left = `${Math.max(MARGIN, right - width)}px`;
    menu.style.top = `${Math.max(MARGIN, bottom + height + MARGIN < innerHeight ? bottom : top - height)}px`;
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

<button bind:this={button} class="quiet" aria-label={label} aria-haspopup="menu" popovertarget={id}>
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
      <button role="menuitem" tabindex="-1" onclick={() => choose(item)}>{item.label}</button>
    {/each}
  {/if}
</div>

<style>
  div {
    inset: auto;
    min-width: 170px;
    padding: 4px;
    border: 1px solid var(--edge);
    border-radius: 7px;
    background: var(--surface);
    color: var(--text);
    box-shadow: 0 6px 20px #0003;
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
