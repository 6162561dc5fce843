<script lang="ts">
  import { untrack } from 'svelte';
  import { getSession } from '../session.svelte';

  const { html }: { html: string } = $props();
  const { guest } = getSession();

  /** A data URL has no origin, so an SVG in one cannot act as the app. One that cannot be had stays as its words. */
  async function fetchPicture(picture: HTMLImageElement): Promise<void> {
    const reader = new FileReader();
    reader.onload = () => (picture.src = String(reader.result));
    try {
      reader.readAsDataURL(await (await guest.fetch(picture.dataset.source ?? '', 'picture')).blob());
    } catch (error) {
      picture.alt += ` (${(error as Error).message})`;
    }
  }

  const fetchPictures = (prose: HTMLElement): void =>
    untrack(() => prose.querySelectorAll<HTMLImageElement>('img[data-source]').forEach(fetchPicture));
</script>

<!-- eslint-disable-next-line svelte/no-at-html-tags -- It is from format/prose.ts, which escapes the lesson's own. -->
<div class="prose" {@attach fetchPictures}>{@html html}</div>

<style>
  .prose {
    display: flex;
    flex-direction: column;
    gap: 0.8em;
    font-size: var(--prose, 16px);
    font-variant-numeric: normal;
    line-height: 1.6;
    overflow-wrap: anywhere;
  }
  .prose :global {
    :is(h3, h4, h5, h6) {
      margin-top: 1em;
      font-size: 1em;
      font-weight: 650;
      letter-spacing: -0.01em;
      line-height: 1.3;
    }
    h3 {
      font-size: 1.3em;
    }
    :is(ul, ol) {
      padding-left: 1.4em;
    }
    ul {
      list-style: disc;
    }
    li + li {
      margin-top: 0.3em;
    }
    :not(pre) > code {
      padding: 0.1em 0.3em;
      border-radius: 4px;
      background: var(--hover);
      font-size: 0.84em;
    }
    pre {
      padding: 10px 14px;
      border-radius: 8px;
      background: var(--panel);
      font-size: 0.9em;
      white-space: pre-wrap;
    }
    blockquote {
      padding-left: 1em;
      border-left: 3px solid var(--accent);
      color: var(--muted);
    }
    table {
      border-collapse: collapse;
      font-size: 0.9em;
    }
    :is(th, td) {
      padding: 4px 12px 4px 0;
      border-bottom: 1px solid var(--line);
      text-align: left;
    }
    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }
    img {
      max-width: 100%;
    }
  }
</style>
