<script lang="ts">
  import Moon from '@lucide/svelte/icons/moon';
  import Search from '@lucide/svelte/icons/search';
  import Sun from '@lucide/svelte/icons/sun';
  import { spellKeys } from '../commands.svelte';
  import icon from '../icon.svg';
  import { link } from '../router.svelte';
  import { SCREENS } from '../screens';
  import { getWorkbench } from '../workbench.svelte';
  import Navigation from './Navigation.svelte';
  import { Theme } from './theme.svelte';

  const { screen }: { screen: string } = $props();
  const { commands, dialogs, preferences, router, tabs } = getWorkbench();

  const theme = new Theme(preferences);
  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.current;
  });

  const openPalette = (): unknown => dialogs.show(() => import('./Palette.svelte'), {});

  function goTo(id: string): void {
    tabs.wantsFocus = id === 'query' && screen !== id;
    router.go(link([id]));
  }

  commands.offer(() => [
    ...SCREENS.map(({ id, label }, index) => ({
      label: `Go to ${label}`,
      group: 'Screens',
      keys: `Alt+${index + 1}`,
      run: () => goTo(id),
    })),
    { label: `Switch to the ${theme.other} theme`, group: 'General', run: () => theme.switch() },
    { label: 'Search and commands', group: 'General', keys: 'Mod+K', run: openPalette },
  ]);
</script>

<header>
  <h1><img src={icon} alt="" width="20" height="20" />Lochan</h1>
  <Navigation current={screen} />
  <button class="palette" aria-label="Search and commands" aria-keyshortcuts="Control+K Meta+K" onclick={openPalette}>
    <Search size={14} />Search<kbd data-keys={spellKeys('Mod+K')}></kbd>
  </button>
  <button class="quiet" aria-label="Switch to the {theme.other} theme" onclick={() => theme.switch()}>
    {#if theme.current === 'dark'}<Sun size={16} />{:else}<Moon size={16} />{/if}
  </button>
</header>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
    height: 42px;
    padding: 0 10px 0 12px;
    border-bottom: 1px solid var(--line);
    background: var(--panel);
  }
  h1 {
    display: flex;
    align-items: center;
    gap: 8px;
    margin-right: 12px;
    font-size: 14px;
    font-weight: 600;
  }
  .palette {
    flex: 0 1 220px;
    justify-content: start;
    margin-left: auto;
    padding: 0 5px 0 8px;
    border-color: var(--line);
    color: var(--muted);
  }
  kbd {
    margin-left: auto;
  }
  kbd::after {
    content: attr(data-keys);
  }
  @media (max-width: 1000px) {
    .palette {
      flex-basis: auto;
    }
    kbd {
      display: none;
    }
  }
</style>
