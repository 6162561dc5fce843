<!-- @component A lesson that has been fetched, with its tools. It needs no workbench. -->
<script lang="ts">
  import ALargeSmall from '@lucide/svelte/icons/a-large-small';
  import FileDown from '@lucide/svelte/icons/file-down';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import { untrack, type Snippet } from 'svelte';
  import type { Dialogs } from '../dialogs.svelte';
  import { download } from '../download';
  import type { Guest } from '../manifest/guest';
  import { Preferences } from '../preferences';
  import Blocks from './Blocks.svelte';
  import { readLesson } from './format/read';
  import './learn.css';
  import { Notebook } from './notebook.svelte';
  import { Session } from './session.svelte';
  import type { Source } from './shelf.svelte';

  interface Props {
    source: Source;
    guest: Guest;
    dialogs: Dialogs;
    /** Ways to other pages, above and below. */
    before?: Snippet;
    after?: Snippet;
    /** False once an embed has been off screen for a while. */
    isAwake?: boolean;
    onready?: () => void;
  }

  const { source, guest, dialogs, before, after, isAwake = true, onready }: Props = $props();
  const { key, text, bases, fileName } = untrack(() => source);
  const [lesson, notebook, settings] = [readLesson(text, bases), new Notebook(key), new Preferences('lessons')];
  const start = (): Session => new Session(lesson, notebook, guest);

  let session = $state.raw(start());
  let isLarge = $state(settings.get('largeType') === 'true');

  // Before the blocks, so that the workers start while those are laid out.
  $effect.pre(() => {
    const current = session;
    // One that is still opening is released when it is ready.
    if (isAwake) void untrack(() => current.open());
    else if (current.isReady) untrack(() => current.release());
  });
  $effect(() => (session.isReady ? onready?.() : undefined));

  function switchType(): void {
    isLarge = !isLarge;
    settings.set('largeType', String(isLarge));
  }

  const reset = (): unknown =>
    dialogs.show(() => import('../controls/ConfirmDialog.svelte'), {
      title: 'Reset this lesson?',
      text: 'Your answers and your changes to its data and queries are deleted.',
      action: 'Reset',
      onconfirm: async () => {
        notebook.clear();
        session = start();
      },
    });

  const saveSource = (): unknown =>
    download({ name: fileName, type: 'text/markdown', stream: new Blob([text]).stream() });
</script>

<svelte:head><title>{lesson.title || fileName} · Lochan</title></svelte:head>

<article
  class={['lesson', { large: isLarge }]}
  aria-busy={!session.isReady && !session.hasFailed && !session.opening.error}
>
  <div class="tools">
    <div>{@render before?.()}</div>
    <button class="quiet" aria-pressed={isLarge} onclick={switchType}><ALargeSmall size={16} />Large type</button>
    <button class="quiet" onclick={saveSource}><FileDown size={14} />Source</button>
    <button class="quiet" onclick={reset}><RotateCcw size={13} />Reset</button>
  </div>
  <h2>{lesson.title || fileName}</h2>
  {#key session}<Blocks {session} {text} />{/key}
  {@render after?.()}
  {#if !notebook.isKept}
    <p class="unkept" role="status">This browser does not keep your answers, so export them before you leave.</p>
  {/if}
</article>

<style>
  article {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: 20px;
    padding: 14px clamp(12px, 3vw, 28px) 48px;
    container: lesson / inline-size;
  }
  article > :global(*) {
    width: min(100%, var(--column, 780px));
  }
  .large {
    zoom: 1.5;
  }
  @media (width < 600px) {
    .large {
      zoom: 1.2;
    }
  }
  .tools {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
  }
  .tools > div {
    margin-right: auto;
  }
  .tools > [aria-pressed='true'] {
    background: var(--accent-wash);
    color: var(--accent);
  }
  h2 {
    font-size: clamp(24px, 6cqi, 32px);
    font-weight: 700;
    letter-spacing: -0.02em;
    line-height: 1.2;
    overflow-wrap: anywhere;
  }
  .unkept {
    position: sticky;
    bottom: 8px;
    padding: 6px 12px;
    border-radius: var(--radius);
    background: var(--warning-wash);
    color: var(--warning);
  }
</style>
