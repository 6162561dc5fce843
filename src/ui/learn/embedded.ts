import type { Guest } from '../manifest/guest';
import { resolved } from './format/prose';
import { fetchLesson, type Source } from './shelf.svelte';

/** By an embed's option, which is a URL if it has a dot or a slash. */
export function lessonNamed(given: string, guest: Guest): Promise<Source> {
  if (!/[./]/.test(given)) return fetchLesson({ id: given }, guest);
  const url = resolved(given, location.href);
  // An embedder vouches for the host of its lesson, as a mere link does not.
  if (url && parent !== window) guest.trust(url.href);
  return fetchLesson({ url: given }, guest);
}
