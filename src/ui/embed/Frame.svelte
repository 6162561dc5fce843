<!-- @component An embed's page. It follows whether it is on screen, and tells its height. -->
<script lang="ts">
  import { MediaQuery } from 'svelte/reactivity';
  import type { Height } from '../../client/embed/protocol';
  import Lazy from '../controls/Lazy.svelte';
  import OpenDialogs from '../controls/OpenDialogs.svelte';
  import type { Embed } from './embed.svelte';
  import { LINGER_MILLIS } from './engine.svelte';

  const { embed }: { embed: Embed } = $props();
  const { loaded, subject, lesson, error, dialogs } = $derived(embed);
  const db = $derived(loaded?.engine.db);

  const params = new URLSearchParams(location.search);
  const grows = params.get('height') === 'auto';
  const systemIsDark = new MediaQuery('prefers-color-scheme: dark');
  $effect.pre(() => {
    const theme = params.get('theme');
    document.documentElement.dataset.theme =
      theme === 'dark' || (theme !== 'light' && systemIsDark.current) ? 'dark' : 'light';
  });

  let isSeen = $state(false);
  /** For a lesson, which runs its own workers. */
  let isAwake = $state(true);
  $effect(() => {
    if (isSeen) return void (isAwake = true);
    const timer = setTimeout(() => (isAwake = false), LINGER_MILLIS);
    return () => clearTimeout(timer);
  });

  function followSight(main: HTMLElement): () => void {
    let hide: (() => void) | undefined;
    const observer = new IntersectionObserver((entries) => {
      hide?.();
      isSeen = !!entries.at(-1)?.isIntersecting;
      if (isSeen) void embed.show(new Promise((resolve) => (hide = resolve)));
    });
    observer.observe(main);
    return () => observer.disconnect();
  }

  /** While there is nothing to show, the frame keeps its height, so that the page around it does not jump. */
  let height = $state(0);
  $effect(() => {
    if (grows && (db || lesson || error) && height > 0)
      parent.postMessage({ type: 'lochan-height', height } satisfies Height, '*');
  });
</script>

<main class={{ grows }} {@attach followSight} bind:offsetHeight={height}>
  {#if error}
    <p class="failure box" role="alert">This cannot be shown. {error.message}</p>
  {:else if lesson}
    <Lazy load={() => import('../learn/LessonPage.svelte')} source={lesson} guest={embed.guest} {dialogs} {isAwake} />
  {:else if !db || !loaded || !subject}
    <p class="empty waiting" role="status">Loading…</p>
  {:else if subject.kind === 'sql'}
    <Lazy load={() => import('./SqlEmbed.svelte')} {embed} {db} {loaded} {subject} />
  {:else if subject.kind === 'view'}
    <Lazy load={() => import('./ViewEmbed.svelte')} {embed} {db} {loaded} {subject} />
  {:else}
    <Lazy load={() => import('./DashboardEmbed.svelte')} {embed} {db} {loaded} {subject} />
  {/if}
</main>
<OpenDialogs {dialogs} />

<style>
  main {
    position: relative;
    display: flex;
    flex-direction: column;
    height: 100dvh;
    overflow: auto;
  }
  .grows {
    height: auto;
    overflow: visible;
  }
  /* Until what is to be shown is there, the height stays as it is. */
  .grows:is(:has(> .waiting), :not(:has(> :global(:not(.running))))) {
    height: 100dvh;
  }
  .failure {
    margin: 12px;
  }
</style>
