<!-- @component The explorer in the workbench, where its view is the page's address. -->
<script lang="ts">
  import Share2 from '@lucide/svelte/icons/share-2';
  import { untrack } from 'svelte';
  import type { Lochan } from '../../client';
  import { share } from '../manifest/share';
  import { link } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import Select from './bars/Select.svelte';
  import CopyLink from './CopyLink.svelte';
  import Explorer from './Explorer.svelte';
  import { Feed } from './feed.svelte';
  import Notices from './Notices.svelte';
  import { viewLink } from './saved';
  import StartPage from './StartPage.svelte';
  import { fromParams, type Params } from './state/link';
  import type { View } from './state/view';
  import { titleOf } from './state/wording';

  /** Key it by `path`. */
  const { db, path, params }: { db: Lochan; path: string; params: Params } = $props();
  const workbench = getWorkbench();
  const { router, catalog, dialogs } = workbench;

  const { value: view, notices } = $derived(fromParams(path, params));
  const feed = untrack(() => new Feed(db, path, 'Explore'));
  $effect(() => feed.borrow(view.definitions));
  $effect(() => feed.start());

  function save(current: View): void {
    if (!feed.dataset || !feed.source) return;
    const suggestion = params.saved ?? titleOf(current, feed.source.model);
    const onsaved = (name: string): void => router.replace(viewLink({ ...current, dataset: path }, name));
    void dialogs.show(() => import('./SaveDialog.svelte'), {
      db,
      view: current,
      datasetId: feed.dataset.id,
      suggestion,
      onsaved,
    });
  }
</script>

{#if feed.source}
  {const { model } = $derived(feed.source)}
  <Explorer
    {feed}
    source={feed.source}
    {view}
    {notices}
    onchange={(next) => router.go(viewLink({ ...next, dataset: path }, params.saved))}
    onsql={(sql) => workbench.openSql(sql, { name: model.name, run: true })}
  >
    {#snippet heading()}
      <h2><a href={link(['explore'])}>Explore</a></h2>
      <div class="dataset">
        <Select
          bare
          label="Dataset"
          choices={[...new Map([...catalog.listed, model].map(({ path, name }) => [path, name]))]}
          value={model.path}
          onchange={(next) => router.go(link(['explore', next]))}
        />
      </div>
      {#if params.saved}<span class="detail clipped">{params.saved}</span>{/if}
    {/snippet}
    {#snippet actions(current)}
      <CopyLink href={viewLink(current)} />
      <button
        class="quiet"
        aria-label="Share the view…"
        title="Share the view…"
        onclick={() =>
          share(workbench, { charts: [{ ...current, name: params.saved ?? titleOf(current, model).slice(0, 100) }] })}
      >
        <Share2 size={15} />
      </button>
      <button class="primary" onclick={() => save(current)}>Save</button>
    {/snippet}
  </Explorer>
{:else if feed.isMissing || feed.error}
  <Notices
    notices={[
      feed.error
        ? `${path} cannot be read. ${feed.error}`
        : `There is no dataset “${path}” in this workspace. Add it, or choose another to open the same view on.`,
    ]}
  />
  <StartPage {db} {params} />
{/if}

<style>
  h2 {
    padding: 0 4px 0 8px;
    font-size: 14px;
    font-weight: 600;
  }
  a {
    color: inherit;
    text-decoration: none;
  }
  .dataset {
    display: grid;
    grid-template-columns: minmax(0, auto);
    max-width: 260px;
  }
  @container (max-width: 560px) {
    h2 {
      position: absolute;
      clip-path: inset(50%);
    }
    .detail {
      display: none;
    }
  }
</style>
