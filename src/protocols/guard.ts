/** Changes that are made only while something is as it was. */
import type { Catalog } from '../catalog/catalog';
import type { Draft } from '../catalog/draft';
import type { Snapshot } from '../catalog/snapshot';
import { LochanError } from '../core/errors';

export interface Guard {
  readonly expected: unknown;
  readonly versionIn: (snapshot: Snapshot) => unknown;
  /** What to say where the version is another. */
  readonly complaint: string;
}

/** It is no `conflict`, after which a statement would be run again. */
export function check({ expected, versionIn, complaint }: Guard, snapshot: Snapshot): void {
  if (versionIn(snapshot) !== expected) throw new LochanError('constraint', complaint);
}

/** The catalog, with the guard checked within each commit, so that no other change can come between. `amend` adds to each. */
export function guarded(catalog: Catalog, given: Guard | undefined, amend?: (draft: Draft) => void): Catalog {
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
