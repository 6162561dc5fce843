<script lang="ts">
  import '../explore/explore.css';
  import type { Lochan } from '../../client';
  import { DocumentList } from '../documents.svelte';
  import Notices from '../explore/Notices.svelte';
  import { VIEW_KIND } from '../explore/saved';
  import { formatCount } from '../figures';
  import { link, type Route } from '../router.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { readDashboard } from './dashboard';
  import { DASHBOARD_KIND } from './stored';
  import StoredDashboard from './StoredDashboard.svelte';

  const { route }: { route: Route } = $props();
  const { db: opening, router, dialogs } = getWorkbench();

  const [dashboards, views] = [DASHBOARD_KIND, VIEW_KIND].map((kind) => new DocumentList<unknown>(opening, kind));
  const name = $derived(route.parts.at(0));
  const open = $derived(dashboards.all.filter((one) => one.name.toLowerCase() === name?.toLowerCase()));

  async function create(db: Lochan, name: string): Promise<void> {
    await db.documents.put({ kind: DASHBOARD_KIND, name, value: readDashboard({}), revision: 0 });
    await dashboards.refresh();
    router.go(link(['dashboards', name]));
  }
</script>

{#if dashboards.error}
  <p class="empty">{dashboards.error}</p>
{:else if dashboards.loaded && views.loaded}
  {#await opening then db}
    {#each open as document (document.name)}
      <StoredDashboard
        {db}
        {document}
        savedViews={views.all}
        params={route.params}
        onstored={() => dashboards.refresh()}
      />
    {:else}
      <Notices notices={name ? [`There is no dashboard “${name}” in this workspace.`] : []} />
      <div class="page touchable">
        <div class="controls">
          <h2 class="title">Dashboards</h2>
          <button
            class="primary"
            onclick={() =>
              dialogs.show(() => import('../controls/NameDialog.svelte'), {
                title: 'New dashboard',
                initial: '',
                onname: (name) => create(db, name),
              })}
          >
            New dashboard
          </button>
        </div>
        {#if dashboards.all.length > 0}
          <ul class="cards" aria-label="Dashboards">
            {#each dashboards.all as { name, value } (name)}
              <li>
                <a href={link(['dashboards', name])}>
                  <strong class="clipped">{name}</strong>
                  <span class="detail">{formatCount(readDashboard(value).tiles.length, 'view')}</span>
                </a>
              </li>
            {/each}
          </ul>
        {:else}
          <p class="empty">
            A dashboard has saved views side by side, under shared filters.<br />
            <a href={link(['explore'])}>Explore a dataset</a> and save a view to begin one.
          </p>
        {/if}
      </div>
    {/each}
  {/await}
{/if}

<style>
  h2 {
    flex: 1;
  }
</style>
