/** Saved views are documents that belong to their dataset, so they follow it when it moves. */
import type { StoredDocument } from '../../client';
import { quotePath } from '../../sql/names';
import { link } from '../router.svelte';
import { readView, toParams, type Reading } from './state/link';
import type { View } from './state/view';

export const VIEW_KIND = 'view';

export function savedView({ dataset, value, name }: StoredDocument<unknown>): Reading<View> {
  const [space, ...rest] = dataset?.path ?? [];
  const path = quotePath(space === '@home' && rest.length === 1 ? rest : (dataset?.path ?? [name]));
  return readView(path, Object(value));
}

/** `saved` is the name that it was last saved under. */
export const viewLink = (view: View, saved?: string): string =>
  link(['explore', view.dataset], { ...toParams(view), saved });
