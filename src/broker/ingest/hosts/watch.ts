import { LochanError } from '../../../core/errors';
import { FIRST_CONTACT, ONE_LOOK, type Patience } from '../../../sources/http/request';
import { LOCAL_SCHEME } from '../../../sources/leaf';
import { hasSet, withListing } from '../../../sources/sets/file-set';
import type { StatementContext } from '../../context';
import { openUrl } from '../load';
import { Health, type Probe } from './health';
import type { Holder } from './holder';
import { look, type Change } from './look';

export const DEFAULT_CHECK_SECONDS = 10;

/** Where a host cannot be reached, the time at which it last confirmed the version that answers. */
export type Unconfirmed = number | undefined;

interface Check {
  readonly signature: string;
  /** The id that the status of its host goes by. */
  readonly subject: string;
  readonly askedAt: number;
  readonly confirmedAt: number;
  readonly failure?: LochanError;
}

const subjectOf = ({ origin, table }: Holder): string => origin.source ?? table.id;

/** A file that was deleted says nothing against the source that it was in. */
export const isOnlyGone = ({ origin }: Pick<Holder, 'origin'>, failure: unknown): boolean =>
  origin.source !== undefined && failure instanceof LochanError && failure.code === 'not_found';

/** Notices when remote files change, and when their hosts go down and come back. */
export class Watch {
  readonly health = new Health((subject) => {
    for (const [id, check] of this.#checks)
      if (check.subject === subject && check.failure) this.#checks.set(id, { ...check, askedAt: 0 });
  });
  /** By table id. */
  readonly #checks = new Map<string, Check>();

  /** `find` gives a dataset of the catalog. The table of a URL in a query is not watched between queries. */
  constructor(private readonly find: (id: string) => Holder | undefined) {}

  /** Brings a description up to date if it is due, or was last checked no later than `distrustedAt`. */
  async check(holder: Holder, distrustedAt: number, context: StatementContext): Promise<Unconfirmed> {
    const { checkSeconds = DEFAULT_CHECK_SECONDS, expireSeconds = Infinity, immutable } = holder.origin.host ?? {};
    if (immutable) return undefined;
    const now = Date.now();
    let last = this.#lastCheck(holder);
    if (
      last.askedAt <= distrustedAt ||
      now < last.askedAt ||
      now - last.askedAt >= 1000 * Math.min(checkSeconds, expireSeconds)
    )
      last = await this.#ask(holder, ONE_LOOK, context);
    if (!last.failure) return undefined;
    if (now - last.confirmedAt <= 1000 * expireSeconds) return last.confirmedAt;
    const since = `What is known of ${holder.table.name} has expired, since its host has not confirmed it for ${expireSeconds} seconds.`;
    throw new LochanError('network', `${since} ${last.failure.message}`);
  }

  /** Brings a description up to date now, or tells why it cannot. */
  async refresh(holder: Holder, context: StatementContext): Promise<void> {
    if (holder.origin.url.startsWith(LOCAL_SCHEME)) return;
    const { failure } = await this.#ask(holder, FIRST_CONTACT, context);
    if (failure) throw failure;
  }

  /** A query failed on the network. If this host is why, it is marked. */
  suspect(holder: Holder): Promise<void> {
    return this.health.ask(subjectOf(holder), this.#probeOf(holder));
  }

  #lastCheck(holder: Holder): Check {
    const { signature, checkedAt } = holder.origin;
    const last = this.#checks.get(holder.table.id);
    if (last?.signature === signature && last.confirmedAt >= checkedAt) return last;
    return { signature, subject: subjectOf(holder), askedAt: checkedAt, confirmedAt: checkedAt };
  }

  #probeOf({ table }: Holder): Probe {
    return async (signal) => {
      const holder = this.find(table.id);
      if (!holder) return 'gone';
      return look(holder, ONE_LOOK, signal).catch(
        (failure: unknown) => isOnlyGone(holder, failure) || Promise.reject(failure),
      );
    };
  }

  async #ask(holder: Holder, patience: Patience, context: StatementContext): Promise<Check> {
    const check = { ...this.#lastCheck(holder), askedAt: Date.now() };
    const record = (last: Check): Check => (this.#checks.set(holder.table.id, last), last);
    let change: Change | undefined;
    try {
      change = await look(holder, patience, context.signal);
    } catch (failure) {
      context.signal.throwIfAborted();
      if (!(failure instanceof LochanError)) throw failure;
      if (!isOnlyGone(holder, failure)) this.health.down(check.subject, failure, this.#probeOf(holder));
      return record({ ...check, failure });
    }
    this.health.up(check.subject);
    const confirmed = { ...check, confirmedAt: check.askedAt, failure: undefined };
    if (!change) return record(confirmed);
    // Until the new version is described, the old one must not pass for confirmed.
    record({ ...check, askedAt: 0 });
    await apply(change, holder, context);
    return confirmed;
  }
}

function apply({ listed, urls }: Change, holder: Holder, context: StatementContext): Promise<unknown> {
  const { origin } = holder;
  return context.catalog.writing(async () => {
    if (hasSet(origin)) return holder.revise((now) => withListing(now, listed, urls));
    const loaded = await openUrl(origin.url, origin.options, context);
    return holder.replace({ ...loaded, origin: { ...origin, ...loaded.origin } });
  });
}
