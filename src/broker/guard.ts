import { guardHosts } from '../sources/http/gate';
import { unlessAborted } from './link';
import type { EngineOptions, PageApi } from './protocol';

/** Has the page decide which hosts this worker may contact, if the workspace was opened so. */
export function obeyPage({ guardsHosts }: EngineOptions, page: Pick<PageApi, 'mayContact'>): void {
  guardHosts(guardsHosts ? (origin, signal) => unlessAborted(page.mayContact(origin), signal) : undefined);
}
