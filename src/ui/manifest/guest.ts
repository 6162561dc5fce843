import { open, type Lochan, type OpenOptions } from '../../client';
import { HostPolicy } from '../../client/hosts';
import { newId } from '../../core/ids';
import { originOf, placeOf } from '../../core/places';
import type { Dialogs } from '../dialogs.svelte';
import { manifestText, unpack } from './packing';
import { faultIn, readManifest, type Manifest } from './schema';

export interface Invitation {
  readonly manifest: Manifest;
  /** Where its relative URLs start. */
  readonly base: string;
}

/**
 * A workspace that someone else defined. It lives in memory, so it has no way to the visitor's stored data, and without
 * leave it contacts nothing but the app's own site. What the command `lochan` offers there is no part of that site.
 */
export class Guest {
  readonly #trusted = new Set([location.origin]);
  /** They outlast the workers, which an embed ends and starts again. */
  readonly #answers = new Map<string, Promise<boolean>>();
  readonly #dialogs: Dialogs;

  constructor(dialogs: Dialogs) {
    this.#dialogs = dialogs;
  }

  /** The host of a URL is contacted unasked from now on. */
  trust(url: string): void {
    this.#trusted.add(originOf(url));
  }

  /** Reads the manifest at a URL, or else the one that is packed in a link. Without either, it is empty. */
  async read(url: string | null, packed?: string): Promise<Invitation> {
    if (url !== null) return this.#fetch(manifestUrl(url).href);
    return { manifest: readManifest(packed === undefined ? '{}' : await unpack(packed)), base: location.href };
  }

  open(options?: OpenOptions): Promise<Lochan> {
    return open({
      ...options,
      ...this.#reach,
      workspace: `guest-${newId()}`,
      storage: 'memory',
      confirmFetch: (bytes) => this.#dialogs.confirmFetch(bytes),
    });
  }

  readonly confirmHost = (place: string, redirectedBy?: string): boolean | Promise<boolean> => {
    if (!redirectedBy && this.#trusted.has(place)) return true;
    const question = `${place} ${redirectedBy}`;
    const answer = this.#answers.get(question) ?? this.#ask(place, redirectedBy);
    this.#answers.set(question, answer);
    return answer;
  };

  get #reach(): Pick<OpenOptions, 'hosts' | 'confirmHost'> {
    return { hosts: [...this.#trusted], confirmHost: this.confirmHost };
  }

  async #ask(place: string, redirectedBy?: string): Promise<boolean> {
    let agreed = false;
    const onagree = (): boolean => (agreed = true);
    await this.#dialogs.show(() => import('./HostDialog.svelte'), { place, redirectedBy, onagree });
    return agreed;
  }

  /** Gets a file, with the visitor's leave for its host and any that it redirects to. A failure names `field`. */
  async fetch(given: string, field: string): Promise<Response> {
    const policy = new HostPolicy(this.#reach);
    const ask = async (url: string): Promise<Response> => {
      if (!(await policy.mayContact(placeOf(url)))) throw faultIn(field, `This page may not contact ${placeOf(url)}`);
      return fetch(url, { cache: 'no-cache', redirect: 'manual' }).catch(() => {
        throw faultIn(field, `${url} could not be read. Check the URL, and that its host allows other sites (CORS)`);
      });
    };
    let response = await ask(given);
    if (response.type === 'opaqueredirect') {
      const end = await policy.follow(given);
      if (!end) throw faultIn(field, `${given} redirects to a host that this page may not contact`);
      response = await ask(end);
    }
    if (!response.ok) throw faultIn(field, `${given} gave HTTP ${response.status || 'redirects'}`);
    return response;
  }

  async #fetch(given: string): Promise<Invitation> {
    const response = await this.fetch(given, 'workspace');
    const [manifest, base] = [
      readManifest(await manifestText(response.body ?? new Blob().stream())),
      response.url || given,
    ];
    // Only the app's own site can vouch for other hosts.
    if (placeOf(base) === location.origin) manifest.hosts.forEach((host) => this.trust(host));
    return { manifest, base };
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
