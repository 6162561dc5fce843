<script lang="ts">
  import type { MenuItem } from '../controls/menu-item';
  import type { Feed } from '../explore/feed.svelte';
  import Notices from '../explore/Notices.svelte';
  import type { Filter, View } from '../explore/state/view';
  import { labelOf } from '../explore/state/wording';
  import ViewPanel from '../explore/ViewPanel.svelte';
  import type { Dimension } from '../explore/model/fields';
  import { underShared, type Shared } from './dashboard';

  interface Props {
    name: string;
    view: View;
    feed: Feed;
    shared: Shared;
    /** Of all the dashboard's datasets. */
    dimensions: readonly Dimension[];
    onfilter: (filters: Filter[]) => void;
    onopen?: (view: View) => void;
    onsql?: (sql: string) => void;
  }

  const { name, view, feed, shared, dimensions, onfilter, onopen, onsql }: Props = $props();

  $effect(() => feed.borrow(view.definitions));
  const model = $derived(feed.source?.model);
  const fitted = $derived(model && underShared({ ...view, title: view.title ?? name }, shared, model));
  const actions = $derived.by((): MenuItem[] => {
    if (!onopen || !fitted) return [];
    const edit = { label: 'Edit this view', run: () => onopen(view) };
    return [{ label: 'Explore from here', run: () => onopen(fitted.value) }, edit];
  });
</script>

{#if feed.source && fitted}
  <Notices notices={fitted.notices} />
  <ViewPanel source={feed.source} view={fitted.value} {actions} {onfilter} {onsql} ontick={() => feed.refresh()}>
    {#if fitted.ignored.length > 0}
      <p class="detail">
        Not filtered by {[...new Set(fitted.ignored.map(({ dimension }) => labelOf(dimensions, dimension)))].join(
          ' or ',
        )}, which its dataset lacks.
      </p>
    {/if}
  </ViewPanel>
{:else if feed.isMissing || feed.error}
  <p class="empty">“{name}” cannot be shown. {feed.error ?? `There is no dataset “${view.dataset}”.`}</p>
{/if}
