<!-- @component A button and the panel that it opens. On a phone, the panel is a sheet along the bottom. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { onMount, type Snippet } from 'svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';

  interface Props extends Omit<HTMLButtonAttributes, 'children'> {
    heading: string;
    button: Snippet;
    children: Snippet<[close: () => void]>;
    startsOpen?: boolean;
    onclosed?: () => void;
  }

  const { heading, button, children, startsOpen = false, onclosed, ...attributes }: Props = $props();
  const id = $props.id();
  const [WIDTH, MARGIN, LEAST_ROOM] = [330, 8, 340];

  let opener: HTMLButtonElement;
  let panel: HTMLElement;
  let open = $state(false);
  let place = $state('');

  function toggling({ newState }: ToggleEvent): void {
    if (newState !== 'open') return;
    const { left, bottom } = opener.getBoundingClientRect();
    const top = Math.max(MARGIN, Math.min(bottom + 4, innerHeight - LEAST_ROOM));
    place = `--left: ${Math.max(MARGIN, Math.min(left, innerWidth - WIDTH - MARGIN))}px; --top: ${top}px; --width: ${WIDTH}px`;
    open = true;
  }

  function toggled({ newState }: ToggleEvent): void {
    open = newState === 'open';
    if (!open) return onclosed?.();
    // On a phone, a text field would bring up the keyboard.
    const first = matchMedia('(pointer: fine)').matches && panel.querySelector<HTMLElement>('[data-first]');
    if (!panel.contains(document.activeElement)) (first || panel).focus();
  }

  function close(): void {
    panel.hidePopover();
    opener.focus();
  }

  onMount(() => {
    if (!startsOpen) return;
    opener.focus();
    panel.showPopover();
  });
</script>

<button bind:this={opener} aria-haspopup="dialog" popovertarget={id} {...attributes}>{@render button()}</button>
<div
  bind:this={panel}
  {id}
  popover
  role="dialog"
  aria-label={heading}
  tabindex="-1"
  style={place}
  onbeforetoggle={toggling}
  ontoggle={toggled}
>
  {#if open}
    <div class="heading">
      <strong class="clipped">{heading}</strong>
      <button class="quiet" aria-label="Close" onclick={close}><X size={14} /></button>
    </div>
    {@render children(close)}
  {/if}
</div>

<style>
  [popover] {
    inset: var(--top) auto auto var(--left);
    flex-direction: column;
    gap: 10px;
    width: var(--width);
    max-height: calc(100dvh - var(--top) - 8px);
    padding: 10px 12px 12px;
    border: 1px solid var(--edge);
    border-radius: 8px;
    outline: 0;
    background: var(--surface);
    color: var(--text);
    box-shadow: 0 8px 28px #0003;
    cursor: default;
  }
  :popover-open {
    display: flex;
  }
  .heading {
    display: flex;
    align-items: center;
    justify-content: space-between;
  }
  @media (max-width: 560px) {
    [popover] {
      inset: auto 0 0;
      width: auto;
      max-height: 86dvh;
      border-width: 1px 0 0;
      border-radius: 12px 12px 0 0;
    }
    [popover]::backdrop {
      background: #0005;
    }
  }
</style>
