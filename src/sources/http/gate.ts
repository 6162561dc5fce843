/** Every request and socket of a worker passes here first, so that a workspace reaches only the hosts that it may. */
import { LochanError } from '../../core/errors';

type Ask = (origin: string, signal: AbortSignal) => Promise<boolean>;

let guard: { readonly ask: Ask; readonly admitted: Set<string> } | undefined;

/** From now on, `ask` decides for this worker. Without it, every host may be contacted. */
export function guardHosts(ask: Ask | undefined): void {
  guard = ask && { ask, admitted: new Set() };
}

/** A socket counts as the HTTP request that opens it. */
export const originOf = (url: string | URL): string => new URL(url).origin.replace(/^ws/, 'http');

/** Resolves if the host of a URL may be contacted, which may wait for the user. */
export async function admit(url: string, signal: AbortSignal): Promise<void> {
  if (!guard) return;
  const { ask, admitted } = guard;
  const origin = originOf(url);
  if (admitted.has(origin)) return;
  if (!(await ask(origin, signal))) throw new LochanError('network', `This workspace may not contact ${origin}.`);
  admitted.add(origin);
}
