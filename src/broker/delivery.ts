import { transfer } from 'comlink';
import type { Table } from '../catalog/table';
import { LochanError, present } from '../core/errors';
import { copyRows } from '../core/slice';
import { buffersOf, type Batch } from '../core/vector';
import type { Engine } from './engine';
import type { JobPurpose } from './history/record';
import type { Job } from './job';
import type { Jobs } from './jobs';
import type { Heading, Outcome, Part, Request } from './protocol';
import { resultTable } from './result-table';
import type { Results } from './results';
import { runScript } from './script';

/** A result of up to this size goes to the page unasked, which spares small queries a second round trip. */
const SMALL_RESULT_BYTES = 256 << 10;

const moved = <T extends object>(message: T, batches: readonly Batch[]): T => transfer(message, buffersOf(batches));

export const purposeOf = ({ text, label }: Request): JobPurpose => ({ type: 'QUERY', text, label });

/** Reflections are chosen after the heading is made. */
const dated = (heading: Heading, { asOf }: Job): Heading =>
  asOf === undefined
    ? heading
    : { ...heading, metadata: { ...heading.metadata, 'lochan.asOf': new Date(asOf).toISOString() } };

/** Runs the page's queries and gets their rows to it: at once, on demand or as a stream. */
export class Delivery {
  readonly #streams = new Map<string, AsyncGenerator<Part, void>>();

  constructor(
    private readonly engine: Engine,
    private readonly jobs: Jobs,
    private readonly results: Results,
  ) {}

  /** With `keep`, a large result waits here for `window`, `take` or `release`. */
  run(request: Request, mode: 'send' | 'keep'): Promise<Outcome> {
    const { results } = this;
    return this.jobs.run(request.job, purposeOf(request), async (job) => {
      let heading: Heading | undefined;
      let result = results.begin(request.job);
      try {
        for await (const output of runScript(this.engine, job, request, false, this.#tableOf(request))) {
          if ('fields' in output) [heading, result] = [output, results.begin(request.job)];
          else results.add(result, output);
        }
        heading = dated(present(heading, "a result's heading"), job);
        if (job.partial.size > 0)
          heading = { ...heading, metadata: { ...heading.metadata, 'lochan.partial': [...job.partial].join() } };
        if (job.scannedFraction !== undefined)
          heading = {
            ...heading,
            metadata: { ...heading.metadata, 'lochan.scannedFraction': String(job.scannedFraction) },
          };
        const profile = { ...job.profile(), rowCount: result.rowCount, fields: heading.fields };
        if (mode === 'keep' && result.byteCount > SMALL_RESULT_BYTES) {
          job.signal.throwIfAborted();
          return { heading, profile };
        }
        results.release(request.job);
        return moved({ heading, profile, batches: result.batches }, result.batches);
      } catch (error) {
        results.release(request.job);
        throw error;
      }
    });
  }

  /** Takes back a result that went to the page, so that queries can read it. */
  hold(job: string, batches: readonly Batch[]): void {
    const result = this.results.begin(job);
    for (const batch of batches) this.results.add(result, batch);
  }

  take(job: string): Batch[] {
    const batches = this.results.batchesOf(job);
    this.results.release(job);
    return moved(batches, batches);
  }

  /** Starts a job that goes on only as `pull` asks for more, and gives its first part. */
  stream(request: Request): Promise<Part | undefined> {
    this.#streams.set(request.job, this.#parts(request));
    return this.pull(request.job);
  }

  async pull(job: string): Promise<Part | undefined> {
    const stream = this.#streams.get(job);
    if (!stream) throw new LochanError('closed', 'The workers that ran this query have ended. Run it again.');
    const { value: part } = await stream.next();
    return part ? moved(part, [part.batch]) : undefined;
  }

  async release(job: string): Promise<void> {
    this.jobs.cancel(job);
    this.results.release(job);
    const stream = this.#streams.get(job);
    this.#streams.delete(job);
    await stream?.return();
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#streams.values()].map((stream) => stream.return()));
  }

  #tableOf({ over }: Request): Table | undefined {
    return over && resultTable(over.job, over.fields, this.results.batchesOf(over.job));
  }

  async *#parts(request: Request): AsyncGenerator<Part, void> {
    const { job, end } = this.jobs.begin(request.job, purposeOf(request));
    let failure: unknown;
    let heading: Heading | undefined;
    try {
      for await (const output of runScript(this.engine, job, request, true, this.#tableOf(request))) {
        job.signal.throwIfAborted();
        if ('fields' in output) heading = output;
        // A copy, since batches that are still to come may share a buffer with this one.
        else
          yield {
            heading: dated(present(heading, "a result's heading"), job),
            batch: copyRows([output], 0, Infinity)[0],
          };
      }
    } catch (error) {
      throw (failure = error);
    } finally {
      end(failure ?? job.signal.reason);
    }
  }
}
