import { LochanError } from '../core/errors';
import { originOf, UNNAMED_HOST } from '../core/places';
import type { OpenOptions } from './types';

type Reach = Pick<OpenOptions, 'hosts' | 'confirmHost'>;

const SILENCE_MS = 30_000;

const isWebUrl = (text: unknown): boolean => typeof text === 'string' && /^(http|ws)s?:\/\/[^/]/i.test(text);

function toOrigins(hosts: readonly string[]): string[] {
  try {
    if (hosts.every(isWebUrl)) return hosts.map(originOf);
  } catch {
    // The message below covers what is no list or no URL too.
  }
  throw new LochanError('invalid_argument', "The option hosts must be a list such as ['https://example.org'].");
}

async function endOf(url: string, headers: HeadersInit, fetcher = fetch): Promise<string> {
  const response = await fetcher(url, { headers, cache: 'no-store', signal: AbortSignal.timeout(SILENCE_MS) });
  await response.body?.cancel();
  return response.url;
}

/** Decides for all the workers, so that nobody is asked twice about a host. */
export class HostPolicy {
  readonly #allowed: Set<string>;
  readonly #answers = new Map<string, Promise<boolean>>();
  readonly #confirm: Reach['confirmHost'];

  constructor({ hosts = [], confirmHost }: Reach) {
    this.#allowed = new Set(toOrigins(hosts));
    this.#confirm = confirmHost;
  }

  async mayContact(place: string): Promise<boolean> {
    if (!this.#allowed.has(place) && (await this.#ask(place))) this.#allowed.add(place);
    return this.#allowed.has(place);
  }

  /** Where a URL that redirects ends. To go beyond the hosts that are allowed takes leave, and without it gives nothing. */
  async follow(url: string, headers: HeadersInit = {}): Promise<string | undefined> {
    const { fenced } = await import('./fence');
    const [within] = await Promise.allSettled([fenced([...this.#allowed], (fetcher) => endOf(url, headers, fetcher))]);
    if (within.status === 'fulfilled') {
      this.#allowed.add(originOf(within.value));
      return within.value;
    }
    if (!(await this.#ask(UNNAMED_HOST, originOf(url)))) return undefined;
    return endOf(url, headers).catch(() => {
      throw new LochanError(
        'network',
        `${originOf(url)} redirects to a host that is down, or allows no other sites (CORS).`,
      );
    });
  }

  #ask(...question: [place: string, redirectedBy?: string]): Promise<boolean> {
    const ask = async (): Promise<boolean> => (await this.#confirm?.(...question)) === true;
    const answer = this.#answers.get(question.join(' ')) ?? ask();
    this.#answers.set(question.join(' '), answer);
    return answer;
  }
}

/** Absent where no host is barred. */
export const hostPolicy = (reach: Reach): HostPolicy | undefined =>
  reach.hosts === undefined && !reach.confirmHost ? undefined : new HostPolicy(reach);
