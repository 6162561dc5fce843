/** Version tags, and changes that hold only while a tag does. */
import type { Draft } from '../../catalog/draft';
import { encodeText } from '../../core/utf8';
import { digestOf } from '../../sources/http/signature';
import { check, type Guard } from '../guard';
import type { Call } from '../http';
import { inSession, type Session } from '../session';

/** A digest of a state, so that a change made in any way and in any tab gives another tag. */
export function tagOf(state: unknown): string {
  const bytes = encodeText(JSON.stringify(state));
  return [bytes, bytes.toReversed()].map((part) => (digestOf(part) >>> 0).toString(16).padStart(8, '0')).join('');
}

const purposeOf = ({ method, url }: Call) =>
  ({ type: 'QUERY', text: `${method} ${new URL(url).pathname}`, label: 'REST' }) as const;

/** For work that changes nothing, and stays out of the job history. */
export const looking = <T>(call: Call, work: (session: Session) => T | Promise<T>): Promise<T> =>
  inSession(call, purposeOf(call), async (session) => {
    session.scope.job.isLookUp = true;
    return work(session);
  });

/** `expected` is what the client gave in a field. */
export const guardOn = (field: string, expected: unknown, versionIn: Guard['versionIn']): Guard => ({
  expected,
  versionIn,
  complaint: `The "${field}" is not the latest. Get the latest, and apply the change to that.`,
});

/** Runs statements as one job. */
export async function changing(
  call: Call,
  statements: readonly string[],
  guard?: Guard,
  amend?: (draft: Draft) => void,
): Promise<void> {
  if (guard) check(guard, await call.host.engine.catalog.latest());
  if (statements.length > 0)
    await inSession(call, purposeOf(call), (session) => session.change(statements, guard, amend));
}
