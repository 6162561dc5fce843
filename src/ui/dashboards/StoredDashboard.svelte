<!-- @component A dashboard in the workbench. Its arrangement is saved as it changes, and its filters are in the address. -->
<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import type { Lochan, StoredDocument } from '../../client';
  import { Activity } from '../activity.svelte';
  import Menu from '../controls/Menu.svelte';
  import Popover from '../explore/bars/Popover.svelte';
  import CopyLink from '../explore/CopyLink.svelte';
  import Notices from '../explore/Notices.svelte';
  import { savedView, viewLink } from '../explore/saved';
  import { fromParams, type Params } from '../explore/state/link';
  import { share } from '../manifest/share';
  import { link } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { idOf, readDashboard, withTile, type Dashboard as Value, type Shared } from './dashboard';
  import Dashboard from './Dashboard.svelte';

  interface Props {
    db: Lochan;
    document: StoredDocument<unknown>;
    savedViews: readonly StoredDocument<unknown>[];
    params: Params;
    /** Resolves once `document` is as it is stored. */
    onstored: () => Promise<void>;
  }

  const { db, document, savedViews, params, onstored }: Props = $props();
  const workbench = getWorkbench();
  const { router, dialogs } = workbench;

  const saving = new Activity();
  let isArranging = $state(false);

  /** What is on its way to being stored. */
  let unsaved = $state.raw<Value>();
  let storing: Promise<unknown> = Promise.resolve();

  const dashboard = $derived(unsaved ?? readDashboard(document.value));
  const choices = $derived(
    savedViews.map((saved) => ({
      tile: { dataset: saved.dataset?.id ?? '', view: saved.name },
      view: savedView(saved).value,
    })),
  );
  const views = $derived(new Map(choices.map(({ tile, view }) => [idOf(tile), view])));
  const spare = $derived(choices.filter(({ tile }) => !dashboard.tiles.some((other) => idOf(other) === idOf(tile))));

  const { value: linked, notices } = $derived(fromParams('', params));
  const shared: Shared = $derived.by(() => {
    const { filters, zone } = params.filters ? linked : dashboard;
    return { filters, zone };
  });
  const linkTo = ({ filters, zone }: Shared): string =>
    link(['dashboards', document.name], { filters: JSON.stringify(filters), zone });

  /** Changes show at once, and are stored in turn, each over the revision that the last one made. */
  function store(value: Value): void {
    unsaved = value;
    storing = storing.then(async () => {
      await saving.run(() => db.documents.put({ ...document, value }).finally(onstored));
      if (unsaved === value) unsaved = undefined;
    });
  }

  async function rename(name: string): Promise<void> {
    await db.documents.rename(document, name);
    router.replace(link(['dashboards', name], params));
    await onstored();
  }

  /** Views of two datasets may have one name, which a manifest's charts may not. */
  function shareAll(): Promise<void> {
    const shown = dashboard.tiles.flatMap((tile, index, all) => {
      const view = views.get(idOf(tile));
      const isTaken = all.slice(0, index).some((other) => other.view.toLowerCase() === tile.view.toLowerCase());
      return view ? { ...tile, chart: { ...view, name: isTaken ? `${tile.view} (${view.dataset})` : tile.view } } : [];
    });
    const tiles = shown.map(({ chart, width, height }) => ({ chart: chart.name, width, height }));
    const dashboards = [{ name: document.name, tiles, ...shared }];
    return share(workbench, { charts: shown.map(({ chart }) => chart), dashboards });
  }

  const items = [
    { label: 'Share…', run: shareAll },
    { label: 'Open with these filters from now on', run: () => store({ ...dashboard, ...shared }) },
    {
      label: 'Rename…',
      run: () =>
        dialogs.show(() => import('../controls/NameDialog.svelte'), {
          title: 'Rename the dashboard',
          initial: document.name,
          onname: rename,
        }),
    },
    {
      label: 'Delete…',
      run: () =>
        dialogs.show(() => import('../controls/ConfirmDialog.svelte'), {
          title: `Delete ${document.name}?`,
          text: 'Its views stay saved.',
          action: 'Delete',
          onconfirm: () => db.documents.delete(document).then(() => router.go(link(['dashboards']))),
        }),
    },
  ];
</script>

<Notices notices={saving.error ? [...notices, saving.error.message] : notices} />
<Dashboard
  {db}
  tiles={dashboard.tiles}
  {views}
  {shared}
  onfilter={(next) => router.go(linkTo(next))}
  onarrange={isArranging ? (tiles) => store({ ...dashboard, tiles }) : undefined}
  onopen={(view, saved) => router.go(viewLink(view, saved))}
  onsql={(sql) => workbench.openSql(sql, { name: document.name, run: true })}
>
  {#snippet heading()}
    <a class="detail" href={link(['dashboards'])}>Dashboards</a>
    <h2 class="clipped">{document.name}</h2>
  {/snippet}
  {#snippet actions()}
    <CopyLink href={linkTo(shared)} />
    <Popover heading="Add a view">
      {#snippet button()}Add a view{/snippet}
      {#snippet children(close)}
        <div>
          {#each spare as { tile, view } (idOf(tile))}
            <button
              class="plain"
              onclick={() => {
                store(withTile(dashboard, tile));
                close();
              }}
            >
              <span class="clipped">{tile.view}</span><span class="detail clipped">{view.dataset}</span>
            </button>
          {/each}
        </div>
        <p class="detail">
          To have more to choose from, <a href={link(['explore'])}>explore a dataset</a> and save the view.
        </p>
      {/snippet}
    </Popover>
    <button class={{ primary: isArranging }} onclick={() => (isArranging = !isArranging)}>
      {isArranging ? 'Done' : 'Arrange'}
    </button>
    <Menu label="Actions for {document.name}" {items}><Ellipsis size={16} /></Menu>
  {/snippet}
</Dashboard>
{#if dashboard.tiles.length === 0}<p class="empty">This dashboard is empty. Add a view to it.</p>{/if}

<style>
  h2 {
    font-size: 14px;
    font-weight: 600;
  }
  a.detail {
    flex: none;
    text-decoration: none;
  }
  a.detail::after {
    content: ' /';
  }
</style>
