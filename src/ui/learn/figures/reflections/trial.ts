import { LochanError, type Lochan, type Profile } from '../../../../client';
import { isOneQuery } from '../../format/blocks';

/** What a query does. It runs at each key, so it must change nothing. */
export async function trialOf(db: Lochan, sql: string, signal: AbortSignal, reflections = true): Promise<Profile> {
  if (!isOneQuery(sql)) throw new LochanError('invalid_query', 'This figure takes one query, such as a SELECT.');
  const job = db.submit(sql, { signal, reflections, rowLimit: 100_000 });
  return job.profile().finally(() => job.release());
}
