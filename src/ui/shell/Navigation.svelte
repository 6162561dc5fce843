<script lang="ts">
  import { link } from '../router.svelte';
  import { SCREENS } from '../screens';

  const { current }: { current: string } = $props();
</script>

<nav aria-label="Screens">
  {#each SCREENS as { id, label, icon: Icon } (id)}
    <a href={link([id])} aria-current={id === current ? 'page' : undefined}><Icon size={15} />{label}</a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    gap: 2px;
  }
  a {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 28px;
    padding: 0 10px;
    border-radius: var(--radius);
    color: var(--muted);
    font-weight: 500;
    text-decoration: none;
  }
  a:hover {
    background: var(--hover);
    color: var(--text);
  }
  a[aria-current] {
    background: var(--accent-wash);
    color: var(--accent);
  }
  @media (860px < width < 960px) {
    a :global(svg) {
      display: none;
    }
  }
  @media (max-width: 860px) {
    nav {
      position: fixed;
      inset: auto 0 0;
      gap: 0;
      border-top: 1px solid var(--line);
      background: var(--panel);
    }
    a {
      flex: auto;
      flex-direction: column;
      justify-content: center;
      gap: 2px;
      height: 47px;
      padding: 0 2px;
      border-radius: 0;
      outline-offset: -2px;
      font-size: 10px;
    }
  }
</style>
