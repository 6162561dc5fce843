<script lang="ts">
  import Bookmark from '@lucide/svelte/icons/bookmark';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import PanelLeft from '@lucide/svelte/icons/panel-left';
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { tick } from 'svelte';
  import { hintOf } from '../commands.svelte';
  import Menu from '../controls/Menu.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import type { EditorCommands } from './commands';

  const { commands }: { commands: EditorCommands } = $props();
  const { tabs } = getWorkbench();

  let list: HTMLElement;
  const { panel, open, rename, saveAs, close, reopen } = $derived(commands);
  const activeButton = (): HTMLElement | null => list.querySelector('[aria-selected=true]');

  $effect(() => {
    if (tabs.active) activeButton()?.parentElement?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  });

  async function onkeydown(event: KeyboardEvent): Promise<void> {
    if (event.altKey) return;
    if (event.key === 'ArrowRight') tabs.step(1);
    else if (event.key === 'ArrowLeft') tabs.step(-1);
    else if (event.key === 'Delete') tabs.close(tabs.active);
    else if (event.key === 'F2') rename.run();
    else return;
    event.preventDefault();
    await tick();
    activeButton()?.focus();
  }
</script>

<div class="strip">
  <button class="quiet panel" aria-label={panel.label} title={hintOf(panel)} onclick={panel.run}>
    <PanelLeft size={15} />
  </button>
  <div bind:this={list} role="tablist" aria-label="Editor tabs">
    {#each tabs.all as tab (tab.id)}
      {const isActive = $derived(tab === tabs.active)}
      <div class={['tab', { isActive, glance: tab.sheet.isGlance }]}>
        <button
          role="tab"
          aria-selected={isActive}
          tabindex={isActive ? 0 : -1}
          title={tab.sheet.name}
          onclick={() => (tabs.active = tab)}
          ondblclick={rename.run}
          onauxclick={({ button }) => button === 1 && tabs.close(tab)}
          {onkeydown}
        >
          {#if tab.sheet.saved}<Bookmark size={12} />{/if}
          <span class="clipped">{tab.sheet.name}</span>
          {#if tab.query.activity.running}
            <span class="dot running" role="img" aria-label="running"></span>
          {:else if tab.hasUnsavedChanges}
            <span class="dot" role="img" aria-label="not saved"></span>
          {/if}
        </button>
        <!-- A list of tabs may hold nothing else. The keyboard has Delete, and the menu. -->
        <button class="quiet" tabindex="-1" aria-hidden="true" title="Close" onclick={() => tabs.close(tab)}>
          <X size={12} />
        </button>
      </div>
    {/each}
  </div>
  <button class="quiet" aria-label={open.label} title={hintOf(open)} onclick={open.run}><Plus size={15} /></button>
  <span class="end">
    <Menu label="Actions for the tab" items={[rename, saveAs, close, ...(tabs.closed.length > 0 ? [reopen] : [])]}>
      <Ellipsis size={15} />
    </Menu>
  </span>
</div>

<style>
  .strip {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
    height: 34px;
    padding: 0 8px 0 5px;
    background: var(--panel);
    box-shadow: inset 0 -1px var(--line);
  }
  [role='tablist'] {
    display: flex;
    height: 100%;
    overflow: auto hidden;
    scrollbar-width: none;
  }
  .tab {
    display: flex;
    flex: none;
    align-items: center;
    padding-right: 4px;
    border-inline: 1px solid transparent;
    color: var(--muted);
  }
  .tab:hover {
    color: var(--text);
  }
  .isActive {
    border-color: var(--line);
    background: var(--surface);
    color: var(--text);
    box-shadow: inset 0 2px var(--accent);
  }
  .glance .clipped {
    padding-right: 2px;
    font-style: italic;
  }
  [role='tab'] {
    max-width: 200px;
    height: 100%;
    padding: 0 2px 0 12px;
    border: 0;
    background: none;
    outline-offset: -2px;
  }
  .tab:not(.isActive, :hover) .quiet {
    visibility: hidden;
  }
  .dot {
    flex: none;
    width: 6px;
    height: 6px;
    border-radius: 50%;
    background: var(--muted);
  }
  .running {
    background: var(--accent);
  }
  .end {
    margin-left: auto;
  }
  @media (max-width: 760px) {
    .panel {
      display: none;
    }
  }
</style>
