/** From charts to a folder for a static host. */
import { open, type Lochan, type OpenOptions } from '../../client';
import { newId } from '../../core/ids';
import type { Controls } from '../activity.svelte';
import { partsOf } from '../catalog/paths';
import { download } from '../download';
import { applyDatasets } from '../manifest/apply';
import { readManifest, type Manifest, type ManifestInput } from '../manifest/schema';
import { cover, type Coverage } from './cover';
import { folderOf } from './folder';
import { partUrl, rewrite, type Rewritten } from './parts';

export interface Order {
  readonly db: Lochan;
  readonly manifest: ManifestInput;
  /** With this, the data goes into the folder, in files of at most so many bytes. */
  readonly partBytes?: number;
  /** Which hosts the publisher's own workspace may contact. */
  readonly confirmHost: NonNullable<OpenOptions['confirmHost']>;
  readonly onStep: (label: string) => void;
}

export interface Published extends Coverage {
  readonly parts: readonly File[];
}

/** Works in a workspace of its own, which leaves the publisher's as it is and shows which hosts readers will need. */
async function coverApart(
  manifest: Manifest,
  parts: Rewritten['parts'] | undefined,
  order: Order,
  signal: AbortSignal,
): Promise<Coverage> {
  const hosts: string[] = [];
  async function confirmHost(place: string, redirectedBy?: string): Promise<boolean> {
    const isAllowed = await order.confirmHost(place, redirectedBy);
    if (isAllowed && !redirectedBy) hosts.push(place);
    return isAllowed;
  }
  const db = await open({ workspace: `publish-${newId()}`, storage: 'memory', confirmHost });
  const close = (): Promise<void> => db.close();
  signal.addEventListener('abort', close);
  try {
    await db.sql('SET auto_reflections = false', { signal });
    if (!parts) await applyDatasets(db, manifest, location.href);
    for (const [path, files] of parts ?? []) await db.addFiles(partsOf(path), files, { inPlace: true });
    const coverage = await cover(db, manifest, signal);
    return { ...coverage, manifest: { ...coverage.manifest, hosts } };
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener('abort', close);
    await close();
  }
}

export async function publish(order: Order, controls: Controls): Promise<Published> {
  const { db, partBytes, onStep } = order;
  const { signal } = controls;
  const given = readManifest(JSON.stringify(order.manifest));
  if (partBytes) onStep('Rewriting the data');
  const rewritten = partBytes ? await rewrite(db, given, partBytes, controls) : undefined;
  onStep('Building reflections');
  controls.onProgress({ state: 'running', rowsScanned: 0, bytesFetched: 0, segmentsScanned: 0 });
  const coverage = await coverApart(rewritten?.manifest ?? given, rewritten?.parts, order, signal);
  onStep('Packing the folder');
  const parts = [...(rewritten?.parts.values() ?? [])].flat();
  const files = new Map([...coverage.files, ...parts.map((part) => [partUrl(part), part] as const)]);
  await download(await folderOf(coverage.manifest, files, signal));
  return { ...coverage, parts };
}
