import type { Patience } from '../http/request';

export interface Entry {
  /** From the location's root. A folder's ends with a slash. */
  readonly path: string;
  readonly size?: number;
  readonly tag?: string;
}

export interface Listing {
  /** Every entry's path starts with it. */
  readonly prefix: string;
  /** Gives the files of all folders below, in place of the folders. */
  readonly isDeep: boolean;
  readonly patience: Patience;
  readonly signal: AbortSignal;
}

/** One reply of a host, and the way to the next. */
export interface Page {
  readonly entries: readonly Entry[];
  readonly next?: () => Promise<Page>;
}
