import { LochanError } from '../../core/errors';
import type { StatementContext } from '../context';
import type { Job } from '../job';
import { cancelled, unlessAborted } from '../link';

/** The page is asked before a job downloads more than this. */
export const ASKED_BYTES = 200e6;

const megabytes = (bytes: number): string =>
  `${(bytes / 1e6).toLocaleString('en', { maximumSignificantDigits: 3 })} MB`;

const limitOf = ({ settings }: StatementContext): number => Number(settings.max_fetch_bytes ?? Infinity);

/** Holds a job to `max_fetch_bytes`, and has the page confirm a large download. Each `bytes` is still to be fetched. */
export class FetchLimit {
  readonly #answers = new WeakMap<Job, Promise<boolean>>();

  constructor(private readonly confirm: (bytes: number, job: string) => Promise<boolean>) {}

  /** Whether `admit` would neither refuse nor ask. */
  allows(bytes: number, context: StatementContext): boolean {
    return context.job.bytesFetched + bytes <= Math.min(limitOf(context), ASKED_BYTES);
  }

  async admit(bytes: number, context: StatementContext): Promise<void> {
    if (bytes === 0 || this.allows(bytes, context)) return;
    const { job, signal } = context;
    const total = job.bytesFetched + bytes;
    if (total > limitOf(context)) {
      throw new LochanError(
        'limit_exceeded',
        `This would download about ${megabytes(total)}, which is more than max_fetch_bytes (${megabytes(limitOf(context))}). ` +
          'Select fewer columns or rows, or raise that setting.',
      );
    }
    const answer = this.#answers.get(job) ?? this.confirm(total, job.id);
    this.#answers.set(job, answer);
    if (!(await unlessAborted(answer, signal))) throw cancelled();
  }
}
