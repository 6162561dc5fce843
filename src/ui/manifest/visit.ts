/** The workbench on a manifest or a share link. */
import { mount, unmount } from 'svelte';
import type { Lochan } from '../../client';
import App from '../App.svelte';
import { Dialogs } from '../dialogs.svelte';
import { viewLink } from '../explore/saved';
import { Preferences, withStorage } from '../preferences';
import { link } from '../router.svelte';
import { Theme } from '../shell/theme.svelte';
import { Workbench } from '../workbench.svelte';
import { applyDatasets, applyDocuments } from './apply';
import { Guest } from './guest';
import Opening from './Opening.svelte';
import type { Manifest } from './schema';

const SHARE_KEY = 'lochan.share';

const isRoute = (): boolean => /^(#\/|$)/.test(location.hash);

/** The router soon takes the fragment, so the tab keeps a link's for a reload. */
function packedInLink(): string {
  const kept = (): Storage => sessionStorage;
  if (isRoute()) return withStorage((storage) => storage.getItem(SHARE_KEY), kept) ?? '';
  withStorage((storage) => storage.setItem(SHARE_KEY, location.hash.slice(1)), kept);
  return location.hash.slice(1);
}

async function openGuest(params: URLSearchParams, guest: Guest): Promise<{ db: Lochan; manifest: Manifest }> {
  const { manifest, base } = await guest.read(
    params.get('workspace'),
    params.has('share') ? packedInLink() : undefined,
  );
  const db = await guest.open();
  try {
    await applyDatasets(db, manifest, base);
    await applyDocuments(db, manifest);
    return { db, manifest };
  } catch (error) {
    await db.close();
    throw error;
  }
}

/** Goes to the first dashboard, chart or query, unless the address names a place. */
function land(workbench: Workbench, { dashboards: [dashboard], charts: [chart], queries: [query] }: Manifest): void {
  const { router, tabs } = workbench;
  tabs.active.edit({ name: query?.name ?? tabs.active.sheet.name, text: query?.sql ?? '' });
  if (router.route.screen) return;
  router.replace(
    dashboard ? link(['dashboards', dashboard.name]) : chart ? viewLink(chart, chart.name) : link(['query']),
  );
  if (query && !dashboard && !chart) void tabs.active.runPart(query.sql, tabs.limits);
}

export async function visit(params: URLSearchParams): Promise<void> {
  const [dialogs, preferences, target] = [new Dialogs(), new Preferences(undefined), document.body];
  document.documentElement.dataset.theme = new Theme(preferences).current;
  // Another link differs only in its fragment.
  addEventListener('hashchange', () => isRoute() || location.reload());
  const guest = new Guest(dialogs);
  const opening = openGuest(params, guest);
  const waiting = mount(Opening, { target, props: { opening, dialogs } });
  const [outcome] = await Promise.allSettled([opening]);
  if (outcome.status === 'rejected') return;
  const { db, manifest } = outcome.value;
  const workbench = new Workbench(async () => db, dialogs, preferences, manifest.title ?? '');
  workbench.confirmHost = guest.confirmHost;
  land(workbench, manifest);
  await unmount(waiting);
  mount(App, { target, props: { workbench } });
}
