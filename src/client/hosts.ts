import { LochanError } from '../core/errors';
import { originOf } from '../sources/http/gate';
import type { OpenOptions } from './types';

export type MayContact = (origin: string) => Promise<boolean>;

const isWebUrl = (text: unknown): boolean => typeof text === 'string' && /^(http|ws)s?:\/\/[^/]/i.test(text);

function toOrigins(hosts: readonly string[]): string[] {
  try {
    if (hosts.every(isWebUrl)) return hosts.map(originOf);
  } catch {
    // The message below covers what is no list or no URL too.
  }
  throw new LochanError('invalid_argument', "The option hosts must be a list such as ['https://example.org'].");
}

/** Decides for all the workers, so that nobody is asked twice about a host. Absent where no host is barred. */
export function hostPolicy({ hosts, confirmHost }: Pick<OpenOptions, 'hosts' | 'confirmHost'>): MayContact | undefined {
  if (hosts === undefined && !confirmHost) return undefined;
  const answers = new Map(toOrigins(hosts ?? []).map((origin) => [origin, Promise.resolve(true)]));
  const ask: MayContact = async (origin) => (await confirmHost?.(origin)) === true;
  return (origin) => {
    const answer = answers.get(origin) ?? ask(origin);
    answers.set(origin, answer);
    return answer;
  };
}
