<!-- @component One view, as a picture or in the explorer. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Lochan } from '../../client';
  import Lazy from '../controls/Lazy.svelte';
  import { Feed } from '../explore/feed.svelte';
  import Notices from '../explore/Notices.svelte';
  import { zoomed } from '../explore/state/edits';
  import { fitView } from '../explore/state/fit';
  import type { View } from '../explore/state/view';
  import ViewPanel from '../explore/ViewPanel.svelte';
  import type { Embed, Loaded } from './embed.svelte';
  import type { SubjectOf } from './options';

  const { embed, db, loaded, subject }: { embed: Embed; db: Lochan; loaded: Loaded; subject: SubjectOf<'view'> } =
    $props();
  const { view, mode } = $derived(subject);
  const { options } = $derived(loaded);

  const feed = untrack(() => new Feed(db, view.dataset, 'Embed'));
  $effect(() => feed.borrow(view.definitions));
  $effect(() => feed.start());
  // The reader's own formulas are stored in the workspace.
  $effect(() => {
    if (feed.dataset?.definitions.length) loaded.engine.pin();
  });

  const onchange = (next: View): void => embed.change({ ...subject, view: next });
</script>

{#if feed.source}
  {const source = $derived(feed.source)}
  {#if mode === 'explorer'}
    <div class={['explorer', { grows: options.height }]}>
      <Lazy
        load={() => import('../explore/Explorer.svelte')}
        {feed}
        {source}
        {view}
        {onchange}
        offers={options.dimensions}
        readonly={options.readonly}
      />
    </div>
  {:else}
    {const fitted = $derived(fitView(view, source.model))}
    <Notices notices={fitted.notices} />
    <div class={['picture', { grows: options.height }]}>
      <ViewPanel
        {source}
        view={fitted.value}
        onfilter={options.readonly ? undefined : (filters) => onchange(zoomed(fitted.value, filters, source.model))}
        onchange={options.readonly ? undefined : onchange}
        ontick={() => feed.refresh()}
      >
        {#if subject !== loaded.first && !options.readonly}
          <p><button onclick={() => embed.change(loaded.first)}>Reset</button></p>
        {/if}
      </ViewPanel>
    </div>
  {/if}
{:else if feed.error}
  <p class="empty" role="alert">{view.dataset} cannot be read. {feed.error}</p>
{:else if feed.isMissing}
  <p class="empty" role="status">There is no dataset “{view.dataset}” yet.</p>
{/if}

<style>
  div {
    flex: 1;
    min-height: 0;
  }
  .picture {
    display: flex;
  }
  .grows {
    --chart-height: 300px;
    --table-height: 420px;
    flex: none;
    min-height: 200px;
  }
  /* Parts of the explorer go by the height of the window, so it cannot also set that. */
  .explorer.grows {
    height: 640px;
    overflow: auto;
  }
</style>
