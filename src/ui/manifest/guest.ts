import { open, type Lochan, type OpenOptions } from '../../client';
import { newId } from '../../core/ids';
import type { Dialogs } from '../dialogs.svelte';
import { manifestText, unpack } from './packing';
import { faultIn, readManifest, type Manifest } from './schema';

export interface Invitation {
  readonly manifest: Manifest;
  /** Where its relative URLs start. */
  readonly base: string;
}

/**
 * A workspace that someone else defined. It lives in memory, so it has no way to the visitor's stored data, and it
 * contacts no host but the app's own without leave.
 */
export class Guest {
  readonly #answers = new Map([[location.origin, Promise.resolve(true)]]);
  readonly #dialogs: Dialogs;

  constructor(dialogs: Dialogs) {
    this.#dialogs = dialogs;
  }

  /** The host of a URL is contacted unasked from now on. */
  trust(url: string): void {
    this.#answers.set(new URL(url).origin.replace(/^ws/, 'http'), Promise.resolve(true));
  }

  /** Reads the manifest at a URL, or else the one that is packed in a link. Without either, it is empty. */
  async read(url: string | null, packed?: string): Promise<Invitation> {
    if (url !== null) return this.#fetch(url);
    return { manifest: readManifest(packed === undefined ? '{}' : await unpack(packed)), base: location.href };
  }

  open(options?: OpenOptions): Promise<Lochan> {
    return open({
      ...options,
      workspace: `guest-${newId()}`,
      storage: 'memory',
      confirmHost: (origin) => this.#mayContact(origin),
      confirmFetch: (bytes) => this.#dialogs.confirmFetch(bytes),
    });
  }

  #mayContact(origin: string): Promise<boolean> {
    const answer = this.#answers.get(origin) ?? this.#ask(origin);
    this.#answers.set(origin, answer);
    return answer;
  }

  async #ask(origin: string): Promise<boolean> {
    let agreed = false;
    await this.#dialogs.show(() => import('./HostDialog.svelte'), { origin, onagree: () => (agreed = true) });
    return agreed;
  }

  async #fetch(given: string): Promise<Invitation> {
    const admit = async ({ origin }: URL): Promise<void> => {
      if (!(await this.#mayContact(origin))) throw faultIn('workspace', `This page may not contact ${origin}`);
    };
    const url = manifestUrl(given);
    await admit(url);
    const response = await fetch(url, { cache: 'no-cache' }).catch(() => {
      throw faultIn(
        'workspace',
        `${url} could not be read. Check the URL, and that its host allows other sites (CORS)`,
      );
    });
    const found = new URL(response.url || url);
    await admit(found);
    if (!response.ok || !response.body) throw faultIn('workspace', `${url} gave HTTP ${response.status}`);
    const manifest = readManifest(await manifestText(response.body));
    // Only the app's own site can vouch for other hosts.
    if (found.origin === location.origin) manifest.hosts.forEach((host) => this.trust(host));
    return { manifest, base: found.href };
  }
}

export function manifestUrl(given: string): URL {
  try {
    const url = new URL(given, location.href);
    if (given && /^https?:$/.test(url.protocol)) return url;
  } catch {
    // The message below covers this too.
  }
  throw faultIn('workspace', 'It must be the http or https URL of a manifest');
}
