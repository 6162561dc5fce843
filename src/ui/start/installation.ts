/** What the workbench does, once it has started, about the place that it is served from. */
import type { AddOptions, HostOptions } from '../../client';
import { quotePath } from '../../sql/names';
import { Import } from '../data/imports.svelte';
import { nameForFile } from '../names';
import type { Workbench } from '../workbench.svelte';

export const announced = (name: string): string | undefined =>
  document.querySelector<HTMLMetaElement>(`meta[name=lochan-${name}]`)?.content;

/** Makes the folder that `npx lochan` serves a source, unless it is one already. */
async function addServedFolder({ db, imports, catalog, openFolders }: Workbench): Promise<void> {
  const path = announced('folder');
  if (!path) return;
  const url = new URL(path, location.href).href;
  const [known] = await (
    await db
  ).rows<{ name: string }>('SELECT name FROM sys.sources WHERE url = ?', { params: [url] });
  if (known) {
    openFolders.add(quotePath([known.name]));
    // Where the command has stopped and the page came from its offline copy, the catalog shows the source as down.
    await Promise.allSettled([(await db).sql(`ALTER SOURCE ${quotePath([known.name])} REFRESH METADATA`)]);
    return catalog.refresh();
  }
  const entry = new Import(url, { asSource: true });
  entry.name = nameForFile(`${announced('folder-name')}.folder`);
  imports.listed = [...imports.listed, entry];
  // Asking this host costs nothing, and a file that was just saved should be read as it is now.
  const options: AddOptions & HostOptions = { checkSeconds: 0, refreshSeconds: 10 };
  await imports.run(entry, options);
}

/** Stores the app for use without a network. A reader of a page that frames it is spared that download. */
export function keepOffline(): void {
  if (import.meta.env.DEV || window !== top || document.querySelector('link[rel=manifest]')) return;
  document.head.append(Object.assign(document.createElement('link'), { rel: 'manifest', href: 'app.webmanifest' }));
  // Insecure pages have no service workers, and private windows may refuse them. The app works all the same.
  navigator.serviceWorker?.register('sw.js').catch((error) => console.warn('Lochan will not work offline.', error));
}

export function settleIn(workbench: Workbench): Promise<void> {
  keepOffline();
  return addServedFolder(workbench);
}
