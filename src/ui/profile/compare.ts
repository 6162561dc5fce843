import type { Job, Lochan, Profile } from '../../client';
import type { Controls } from '../activity.svelte';

/** A run this short may have been mostly loading and compiling, so a second one is timed. */
const REPEATED_BELOW_MILLIS = 1000;
/** Sums of floating-point numbers depend on the order of the rows beyond this. */
const DIGITS = 10;

export interface Run {
  readonly job: string;
  readonly millis: number;
  readonly rowsScanned: number;
  readonly rowCount: number;
  readonly used: readonly string[];
}

export interface Comparison {
  readonly fast: Run;
  readonly plain: Run;
  /** `close` where only the last digits of floating-point numbers differ. */
  readonly answers: 'same' | 'close' | 'different';
}

interface Digest {
  readonly exact: string | null;
  readonly rounded: string | null;
}

/** Hashes of a result's rows in any order, computed where they lie. */
async function digestOf(db: Lochan, over: Job, { fields }: Profile, signal: AbortSignal): Promise<Digest> {
  const sum = (rounds: boolean): string => {
    const texts = fields.map(({ type }, i) =>
      rounds && (type.kind === 'double' || type.kind === 'float')
        ? `printf('%.${type.kind === 'float' ? DIGITS / 2 : DIGITS}g', #${i + 1})`
        : `CAST(#${i + 1} AS VARCHAR)`,
    );
    return `sum(hash(${texts.join(', ')}))::VARCHAR`;
  };
  const sql = `SELECT ${sum(false)} AS exact, ${sum(true)} AS rounded FROM sys.result`;
  return (await db.rows<Digest>(sql, { over, signal }))[0];
}

async function run(
  db: Lochan,
  sql: string,
  reflections: boolean,
  controls: Controls,
  isFirst = true,
): Promise<Run & Digest> {
  const { signal, onProgress } = controls;
  const job = db.submit(sql, {
    signal,
    reflections,
    label: `Comparison ${reflections ? 'with' : 'without'} reflections`,
  });
  job.subscribe(onProgress);
  try {
    const profile = await job.profile();
    const { timings, rowsScanned, rowCount } = profile;
    if (isFirst && timings.total < REPEATED_BELOW_MILLIS) return run(db, sql, reflections, controls, false);
    const used = profile.reflections.flatMap(({ outcome, name }) => (outcome === 'used' ? name : []));
    return {
      job: job.id,
      millis: timings.total,
      rowsScanned,
      rowCount,
      used,
      ...(await digestOf(db, job, profile, signal)),
    };
  } finally {
    job.release();
  }
}

/** Runs a query on today's data with reflections and without. */
export async function compare(db: Lochan, sql: string, controls: Controls): Promise<Comparison> {
  const [fast, plain] = [await run(db, sql, true, controls), await run(db, sql, false, controls)];
  const agree = (digest: keyof Digest): boolean => fast.rowCount === plain.rowCount && fast[digest] === plain[digest];
  return { fast, plain, answers: agree('exact') ? 'same' : agree('rounded') ? 'close' : 'different' };
}
