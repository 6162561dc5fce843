<script lang="ts">
  import { asLochanError } from '../activity.svelte';
  import BackLink from '../controls/BackLink.svelte';
  import { Guest } from '../manifest/guest';
  import { link, type Route } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { outlineOf } from './format/read';
  import LessonList from './LessonList.svelte';
  import LessonPage from './LessonPage.svelte';
  import { fetchLesson, OWN_LESSONS } from './shelf.svelte';

  const { route }: { route: Route } = $props();
  const workbench = getWorkbench();
  const { dialogs } = workbench;

  const [id, file, url] = $derived([route.parts.at(0), route.params.file, route.params.url]);
  /** Each lesson is a guest of its own, so that leave to contact a host is not passed on. */
  const opened = $derived.by(() => {
    const [origin, guest] = [id ? { id } : file ? { file } : url && { url }, new Guest(dialogs)];
    return origin && { guest, fetching: fetchLesson(origin, guest) };
  });
  const next = $derived(OWN_LESSONS.find((_, index) => id && OWN_LESSONS[index - 1]?.id === id));

  /** The workbench would do it once its engine has started, which a learner may never need. */
  function keepOffline(): void {
    if (workbench.guest === undefined) void import('../start/installation').then((app) => app.keepOffline());
  }
  $effect(() => (opened ? undefined : keepOffline()));
</script>

{#snippet before()}<BackLink href={link(['learn'])} label="Lessons" />{/snippet}
{#snippet after()}
  {#if next}<p class="next"><a href={link(['learn', next.id])}>Next: {outlineOf(next.text).title}</a></p>{/if}
{/snippet}

{#if opened}
  {const { guest, fetching } = $derived(opened)}
  {#key fetching}
    {#await fetching}
      <p class="empty" role="status">Opening the lesson…</p>
    {:then source}
      <LessonPage {source} {guest} {dialogs} {before} {after} onready={keepOffline} />
    {:catch error}
      <div class="page">
        {@render before()}
        <p class="failure box" role="alert">This lesson cannot be opened. {asLochanError(error).message}</p>
      </div>
    {/await}
  {/key}
{:else}
  <LessonList />
{/if}

<style>
  .next {
    font-size: 15px;
    text-align: right;
  }
</style>
