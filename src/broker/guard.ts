import { guardHosts, type Guard } from '../sources/http/gate';
import { unlessAborted } from './link';
import type { EngineOptions, PageApi } from './protocol';

/** Has the page decide which hosts this worker may contact, if the workspace was opened so. */
export function obeyPage({ guardsHosts }: EngineOptions, page: Pick<PageApi, 'mayContact' | 'follow'>): void {
  const guard: Guard = {
    mayContact: (place, signal) => unlessAborted(page.mayContact(place), signal),
    follow: (url, headers, signal) => unlessAborted(page.follow(url, headers), signal),
  };
  guardHosts(guardsHosts ? guard : undefined);
}
