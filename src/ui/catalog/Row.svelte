<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import Eye from '@lucide/svelte/icons/eye';
  import type { Component, Snippet } from 'svelte';
  import type { Activity } from '../activity.svelte';
  import Menu from '../controls/Menu.svelte';
  import type { MenuItem } from '../controls/menu-item';
  import Progress from '../controls/Progress.svelte';

  interface Props {
    name: string;
    Icon: Component<{ size: number }>;
    children: Snippet;
    /** Absent where there is nothing to open. Pressing such a row previews it. */
    expanded?: boolean;
    ontoggle?: () => void;
    onpreview?: () => void;
    actions?: readonly MenuItem[];
    /** What the actions run as. */
    activity?: Activity;
  }

  const { name, Icon, children, expanded, ontoggle, onpreview, actions, activity }: Props = $props();

  function onkeydown({ key, currentTarget }: KeyboardEvent & { currentTarget: HTMLElement }): void {
    if (key === (expanded ? 'ArrowLeft' : 'ArrowRight')) ontoggle?.();
    else if (key === 'ArrowLeft') currentTarget.closest('ul')?.closest('li')?.querySelector('button')?.focus();
  }
</script>

<div class="row">
  <button class="quiet name" data-row aria-expanded={expanded} onclick={ontoggle ?? onpreview} {onkeydown}>
    <span class="chevron">
      {#if ontoggle}<ChevronRight size={12} />{/if}
    </span>
    <Icon size={14} />
    {@render children()}
  </button>
  {#if onpreview && ontoggle}
    <button class="quiet" aria-label="Preview {name}" title="Preview" onclick={onpreview}><Eye size={14} /></button>
  {/if}
  {#if actions}<Menu label="Actions for {name}" items={actions}><Ellipsis size={14} /></Menu>{/if}
</div>
{#if activity?.running}
  <div class="below"><Progress {activity} label="Asking the host" /></div>
{:else if activity?.failure}
  <p class="below failure" role="alert">{activity.failure}</p>
{/if}

<style>
  .row {
    display: flex;
    align-items: center;
  }
  button.name {
    flex: 1;
    justify-content: start;
    min-width: 0;
    min-height: 28px;
    outline-offset: -2px;
  }
  .name :global(.clipped) {
    margin-right: auto;
    color: var(--text);
  }
  .name :global(.detail) {
    flex: none;
  }
  .chevron {
    display: flex;
    flex: none;
    width: 10px;
  }
  [aria-expanded='true'] .chevron {
    rotate: 90deg;
  }
  .below {
    padding: 0 6px 6px 21px;
    font-size: 12px;
  }
</style>
