/** Version tags, and changes that hold only while a tag does. */
import type { Catalog } from '../../catalog/catalog';
import type { Draft } from '../../catalog/draft';
import type { Snapshot } from '../../catalog/snapshot';
import { LochanError } from '../../core/errors';
import { encodeText } from '../../core/utf8';
import { digestOf } from '../../sources/http/signature';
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

export interface Guard {
  /** What the client takes the version to be. */
  readonly expected: unknown;
  readonly versionIn: (snapshot: Snapshot) => unknown;
  /** The field in which the client gave it. */
  readonly field: string;
}

function check({ expected, versionIn, field }: Guard, snapshot: Snapshot): void {
  if (versionIn(snapshot) === expected) return;
  throw new LochanError('conflict', `The "${field}" is not the latest. Get the latest, and apply the change to that.`);
}

/** The catalog, with the guard checked within each commit, so that no other change can come between. */
function guarded(catalog: Catalog, given: Guard | undefined, amend?: (draft: Draft) => void): Catalog {
  let guard = given;
  async function commit<T>(change: (draft: Draft) => T): Promise<T> {
    let expected: unknown;
    const result = await catalog.commit((draft) => {
      if (guard) check(guard, draft.snapshot);
      const made = change(draft);
      amend?.(draft);
      expected = guard?.versionIn(draft.snapshot.after(draft.commit, draft));
      return made;
    });
    guard &&= { ...guard, expected };
    return result;
  }
  return new Proxy(catalog, {
    get(target, key: keyof Catalog) {
      const member = target[key];
      return key === 'commit' ? commit : typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

/** Runs statements as one job. `amend` adds to each of their commits. */
export async function changing(
  call: Call,
  statements: readonly string[],
  guard?: Guard,
  amend?: (draft: Draft) => void,
): Promise<void> {
  const { host } = call;
  if (guard) check(guard, await host.engine.catalog.latest());
  if (statements.length === 0) return;
  const engine = { ...host.engine, catalog: guarded(host.engine.catalog, guard, amend) };
  await inSession({ ...call, host: { ...host, engine } }, purposeOf(call), async (session) => {
    for (const statement of statements) {
      await session.values(statement);
      await session.scope.refresh();
    }
  });
}
