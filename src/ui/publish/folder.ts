/** A published folder: the app, a manifest, its reflections and a page that embeds it. */
import { zipSync } from 'fflate';
import { LochanError, open, type OutputFile } from '../../client';
import { newId } from '../../core/ids';
import { encodeText } from '../../core/utf8';
import { applyDatasets } from '../manifest/apply';
import { readManifest, type ManifestInput } from '../manifest/schema';
import { cover, type Coverage } from './cover';

const snippet = (folder: string): string => `<script type="module" src="${folder}app/lochan-embed.js"></script>
<lochan-embed workspace="${folder}workspace.json"></lochan-embed>
`;

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<meta name="color-scheme" content="light dark" />
<link rel="icon" href="data:," />
<title>Lochan</title>
${snippet('./')}`;

/** Works in a workspace of its own, which leaves the publisher's as it is and shows which hosts readers will need. */
export async function prepare(shared: ManifestInput, signal: AbortSignal): Promise<Coverage> {
  const manifest = readManifest(JSON.stringify(shared));
  const confirmHost = (place: string, redirectedBy?: string): boolean =>
    !!redirectedBy || manifest.hosts.push(place) > 0;
  const db = await open({ workspace: `publish-${newId()}`, storage: 'memory', confirmHost });
  const close = (): Promise<void> => db.close();
  signal.addEventListener('abort', close);
  try {
    await db.sql('SET auto_reflections = false', { signal });
    await applyDatasets(db, manifest, location.href);
    return await cover(db, manifest, signal);
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener('abort', close);
    await close();
  }
}

async function appFile(path: string, signal: AbortSignal): Promise<Response> {
  const response = await fetch(path, { signal });
  if (response.ok) return response;
  throw new LochanError('network', `The app's file ${path} could not be read. Publishing needs the built site.`);
}

async function copyOf(path: string, signal: AbortSignal): Promise<Uint8Array> {
  const response = await appFile(path, signal);
  // What the command `lochan` announces in a page holds only for the publisher's machine.
  if (path.endsWith('.html')) return encodeText((await response.text()).replace(/<meta name="lochan-[^>]*>/g, ''));
  return new Uint8Array(await response.arrayBuffer());
}

export async function folderOf({ manifest, files }: Coverage, signal: AbortSignal): Promise<OutputFile> {
  const paths: string[] = await (await appFile('files.json', signal)).json();
  const app = await Promise.all(paths.map(async (path) => [`app/${path}`, await copyOf(path, signal)] as const));
  const entries = {
    ...Object.fromEntries([...app, ...files]),
    'workspace.json': encodeText(JSON.stringify(manifest, null, 2)),
    'index.html': encodeText(PAGE),
    'snippet.txt': encodeText(snippet('https://example.org/this-folder/')),
  };
  const stream = new Blob([zipSync(entries, { level: 0 }) as BlobPart]).stream();
  return { name: 'published.zip', type: 'application/zip', stream };
}
