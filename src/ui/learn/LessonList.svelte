<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import FilePicker from '../data/FilePicker.svelte';
  import { link } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import LessonCard from './LessonCard.svelte';
  import { forgetFile, keepFile, keptFiles, OWN_LESSONS } from './shelf.svelte';

  const { router } = getWorkbench();
  let url = $state('');

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    router.go(link(['learn'], { url: url.trim() }));
  }
</script>

<svelte:head><title>Learn · Lochan</title></svelte:head>

<div class="page">
  <div>
    <h2 class="title">Learn</h2>
    <p class="lead">
      Short lessons on how a query engine works. Every figure is drawn by the engine in this tab, from data that you can
      change.
    </p>
  </div>
  <ul aria-label="Lessons">
    {#each OWN_LESSONS as source, index (source.id)}
      <LessonCard {source} href={link(['learn', source.id])}><span class="number">{index + 1}</span></LessonCard>
    {/each}
    {#each keptFiles() as source (source.key)}
      {const file = $derived(source.fileName)}
      <LessonCard {source} href={link(['learn'], { file })}>
        <button class="quiet clipped" aria-label="Remove {file}" onclick={() => forgetFile(file)}>
          <X size={13} />{file}
        </button>
      </LessonCard>
    {/each}
  </ul>
  <form {onsubmit}>
    <p>
      <strong>Open a teacher's lesson.</strong> Drop its Markdown file here, or give its URL. To write your own, start from
      the Source of one above.
    </p>
    <input
      type="text"
      aria-label="URL of a lesson"
      placeholder="https://example.org/joins.md"
      required
      bind:value={url}
    />
    <button>Open</button>
    <FilePicker takes="a file" onpick={async ([file]) => file && router.go(await keepFile(file))} />
  </form>
</div>

<style>
  .lead {
    margin-top: 4px;
    color: var(--muted);
    font-size: 14px;
  }
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(300px, 100%), 1fr));
    gap: 14px;
  }
  .number {
    display: grid;
    place-items: center;
    width: 28px;
    height: 28px;
    border-radius: 50%;
    background: var(--accent-wash);
    color: var(--accent);
    font-weight: 700;
  }
  .quiet {
    z-index: 1;
    justify-content: start;
  }
  form {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
    padding: 16px 18px;
    border: 1px dashed var(--edge);
    border-radius: 10px;
  }
  form > p {
    flex: 100%;
  }
  input {
    flex: 1 1 220px;
    max-width: 420px;
  }
</style>
