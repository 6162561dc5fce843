/** Where lessons come from: the app's own, the learner's files, and URLs. */
import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';
import { LochanError } from '../../core/errors';
import type { Guest } from '../manifest/guest';
import { Preferences } from '../preferences';
import { link } from '../router.svelte';
import { resolved, type Bases } from './format/prose';

const LARGEST_BYTES = 2e6;

export type Origin = { readonly id: string } | { readonly file: string } | { readonly url: string };

export interface Source {
  /** What the learner's answers are kept under. */
  readonly key: string;
  readonly fileName: string;
  readonly text: string;
  readonly bases: Bases;
}

const texts = import.meta.glob<string>('./lessons/*.md', { query: '?raw', import: 'default', eager: true });
const store = new Preferences('lesson files');
/** By name. A file that cannot be read is there as the reason. */
const files = new SvelteMap<string, string | LochanError>(store.names().map((name) => [name, store.get(name) ?? '']));

function sourceOf(key: string, fileName: string, text: string, base?: string): Source {
  const app = new URL('.', location.href).href;
  return { key, fileName, text, bases: { app, lesson: base ?? app } };
}

/** In the order of their numbers. */
export const OWN_LESSONS = Object.entries(texts).map(([path, text]) => {
  const id = path.replace(/^.*\/\d+-|\.md$/g, '');
  return { id, ...sourceOf(`own ${id}`, `${id}.md`, text) };
});

export const keptFiles = (): Source[] =>
  [...files].flatMap(([name, text]) => (typeof text === 'string' ? sourceOf(`file ${name}`, name, text) : []));

const refusal = (cause: string): LochanError => new LochanError('bad_file', cause);

/** Reading stops at the limit, however much is sent. */
async function textOf(stream: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<string> {
  const [reader, pieces] = [stream.getReader(), [] as Uint8Array<ArrayBuffer>[]];
  for (let size = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    pieces.push(read.value);
    if ((size += read.value.length) <= LARGEST_BYTES) continue;
    await reader.cancel();
    throw refusal('A lesson may have 2 MB. Keep larger data in a file of its own, and name it with url=.');
  }
  const bytes = await new Blob(pieces).arrayBuffer();
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw refusal('It is not text in UTF-8. Save it again in that encoding.');
  }
}

/** Keeps a file for later visits, in place of any of its name, and gives its address. */
export async function keepFile(file: File): Promise<string> {
  const text = await textOf(file.stream()).catch((error: Error) => refusal(error.message));
  files.set(file.name, text);
  // Where there is no room for it, a reload must not bring back an earlier version.
  if (typeof text === 'string' && !store.set(file.name, text)) store.set(file.name, undefined);
  return link(['learn'], { file: file.name });
}

export function forgetFile(name: string): void {
  files.delete(name);
  store.set(name, undefined);
}

/** It follows the file, which the teacher may drop again. */
export async function fetchLesson(origin: Origin, guest: Guest): Promise<Source> {
  if ('id' in origin) {
    const own = OWN_LESSONS.find(({ id }) => id === origin.id);
    if (own) return own;
    throw new LochanError('not_found', `There is no lesson "${origin.id}".`);
  }
  if ('file' in origin) {
    const text = files.get(origin.file) ?? refusal(`This browser does not have ${origin.file}. Drop it here again.`);
    if (typeof text !== 'string') throw text;
    return sourceOf(`file ${origin.file}`, origin.file, text);
  }
  const url = resolved(origin.url, location.href);
  if (!url || !/^https?:$/.test(url.protocol)) throw refusal(`${origin.url} is not an http or https URL.`);
  // Asking for leave opens a dialog, which is nothing to follow.
  const response = await untrack(() => guest.fetch(url.href, 'lesson'));
  const text = await textOf(response.body ?? new Blob().stream());
  return sourceOf(`url ${url.href}`, url.pathname.split('/').pop() || 'lesson.md', text, response.url || url.href);
}
