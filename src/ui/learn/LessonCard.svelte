<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatCount } from '../figures';
  import { exercisesOf } from './format/lesson';
  import { outlineOf, readLesson } from './format/read';
  import { Notebook } from './notebook.svelte';
  import type { Source } from './shelf.svelte';

  const { source, href, children }: { source: Source; href: string; children: Snippet } = $props();

  const lesson = $derived(readLesson(source.text, source.bases));
  const [count, solved] = $derived([exercisesOf(lesson).length, new Notebook(source.key).solvedIn(lesson)]);
</script>

<li>
  <div>
    {@render children()}
    {#if count > 0}
      <span class={['badge', { good: solved === count }]}>
        {solved > 0 ? `${solved} of ${count} solved` : formatCount(count, 'exercise')}
      </span>
    {/if}
  </div>
  <a {href}>{lesson.title || source.fileName}</a>
  <p>{outlineOf(source.text).summary}</p>
</li>

<style>
  li {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: 6px;
    padding: 16px 18px 18px;
    border: 1px solid var(--line);
    border-radius: 10px;
    overflow-wrap: anywhere;

    &:hover {
      border-color: var(--accent);
    }
  }
  div {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
    margin-bottom: 6px;
  }
  a {
    color: inherit;
    font-size: 16px;
    font-weight: 600;
    text-decoration: none;

    &::after {
      position: absolute;
      inset: 0;
      content: '';
    }
  }
  p {
    display: -webkit-box;
    overflow: hidden;
    color: var(--muted);
    line-height: 1.55;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 5;
    line-clamp: 5;
  }
</style>
