/** A published folder: the app, a manifest, its files and a page that embeds it. */
import { Zip, ZipPassThrough } from 'fflate';
import { LochanError, type OutputFile } from '../../client';
import { escapeMarkup } from '../../core/markup';
import type { Manifest } from '../manifest/schema';

/** A zip has 32 bits for a place in it. */
const LARGEST_BYTES = 4.2e9;

const snippet = (
  folder: string,
  title: string,
): string => `<script type="module" src="${folder}app/lochan-embed.js"></script>
<lochan-embed workspace="${folder}workspace.json" title="${title}"></lochan-embed>
`;

const page = (title: string): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<meta name="color-scheme" content="light dark" />
<link rel="icon" href="data:," />
<title>${title}</title>
<body style="margin: 0">
${snippet('./', title)}`;

async function appFile(path: string, signal: AbortSignal): Promise<Response> {
  const response = await fetch(path, { signal });
  if (response.ok) return response;
  throw new LochanError('network', `The app's file ${path} could not be read. Publishing needs the built site.`);
}

async function copyOf(path: string, signal: AbortSignal): Promise<Blob> {
  const response = await appFile(path, signal);
  // What the command `lochan` announces in a page holds only for the publisher's machine.
  if (path.endsWith('.html')) return new Blob([(await response.text()).replace(/<meta name="lochan-[^>]*>/g, '')]);
  return response.blob();
}

/** Reads one file at a time, as the zip is read. */
function zipped(files: ReadonlyMap<string, Blob>, signal: AbortSignal): OutputFile['stream'] {
  const entries = files.entries();
  let zip: Zip;
  return new ReadableStream({
    start(controller) {
      zip = new Zip((error, bytes, isLast) => {
        if (error) return controller.error(error);
        controller.enqueue(bytes as Uint8Array<ArrayBuffer>);
        if (isLast) controller.close();
      });
    },
    async pull() {
      signal.throwIfAborted();
      const { done, value } = entries.next();
      if (done) return zip.end();
      const [entry, bytes] = [new ZipPassThrough(value[0]), new Uint8Array(await value[1].arrayBuffer())];
      zip.add(entry);
      entry.push(bytes, true);
    },
  });
}

export async function folderOf(
  manifest: Manifest,
  own: ReadonlyMap<string, Blob>,
  signal: AbortSignal,
): Promise<OutputFile> {
  const paths: string[] = await (await appFile('files.json', signal)).json();
  const app = await Promise.all(paths.map(async (path) => [`app/${path}`, await copyOf(path, signal)] as const));
  const title = escapeMarkup([...manifest.dashboards, ...manifest.charts][0].name);
  const files = new Map([
    ['index.html', new Blob([page(title)])],
    ['snippet.txt', new Blob([snippet('https://example.org/this-folder/', title)])],
    ['workspace.json', new Blob([JSON.stringify(manifest, null, 2)])],
    ...own,
    ...app,
  ]);
  if ([...files.values()].reduce((sum, { size }) => sum + size, 0) > LARGEST_BYTES)
    throw new LochanError(
      'limit_exceeded',
      'The folder is over 4 GB. Publish a view with fewer rows or columns, or leave the data on its host.',
    );
  return { name: 'published.zip', type: 'application/zip', stream: zipped(files, signal) };
}
