import type { Table } from 'apache-arrow';
import type { Broker } from '../broker/broker';
import { unawaited } from '../broker/link';
import type { Profile, SentProgress } from '../broker/profile';
import type { Outcome, Request } from '../broker/protocol';
import { toSchema, toTable } from '../core/arrow-out';
import { LochanError } from '../core/errors';
import { copyRows } from '../core/slice';
import type { Batch } from '../core/vector';
import type { Job, QueryProgress } from './types';

export type Listener = (progress: SentProgress) => void;

const abandoned = new FinalizationRegistry<{ broker: Broker; id: string }>(({ broker, id }) =>
  unawaited(broker.release(id)),
);

export class SubmittedJob implements Job {
  readonly #broker: Broker;
  readonly #outcome: Promise<Omit<Outcome, 'batches'>>;
  readonly #listeners = new Set<(progress: QueryProgress) => void>();
  #progress: QueryProgress = { state: 'planning', rowsScanned: 0, bytesFetched: 0, segmentsScanned: 0 };
  #ended = false;
  #released = false;
  /** The rows, once they are in the page or on their way. */
  #batches?: Promise<readonly Batch[]>;
  #result?: Promise<Table>;
  /** The way back to the broker of rows that are in the page. */
  #returned?: Promise<void>;

  constructor(
    readonly id: string,
    broker: Broker,
    run: (onProgress: Listener) => Promise<Outcome>,
  ) {
    this.#broker = broker;
    this.#outcome = run(({ running, ...progress }) =>
      this.#tell({
        ...progress,
        runningResult: running
          ? toTable(
              toSchema(running.heading.fields, { ...running.heading.metadata, 'lochan.partial': 'running' }),
              running.batches,
            )
          : this.#progress.runningResult,
      }),
    ).then(({ batches, ...outcome }) => {
      if (batches) this.#batches = Promise.resolve(batches);
      else abandoned.register(this, { broker, id });
      return outcome;
    });
    this.#outcome.then(
      ({ profile: { rowsScanned, bytesFetched, segmentsScanned } }) =>
        this.#end({ state: 'completed', rowsScanned, bytesFetched, segmentsScanned }),
      ({ code }: LochanError) =>
        this.#end({ ...this.#progress, runningResult: undefined, state: code === 'cancelled' ? code : 'failed' }),
    );
  }

  get result(): Promise<Table> {
    return (this.#result ??= this.#read(() => (this.#batches ??= this.#broker.take(this.id))));
  }

  async window(offset: number, limit: number, columns?: readonly number[]): Promise<Table> {
    if (!Number.isInteger(offset) || offset < 0 || !(limit >= 0) || Math.floor(limit) !== limit) {
      throw new LochanError('invalid_argument', "A window's offset and limit must be whole numbers from 0.");
    }
    return this.#read(
      async () =>
        this.#batches
          ? copyRows(await this.#batches, offset, limit, columns)
          : this.#broker.window(this.id, offset, limit, columns),
      columns,
    );
  }

  /** Sees that the broker has the rows, for a query over them. */
  async lend(): Promise<Request['over']> {
    const { heading } = await this.#outcome;
    this.#returned ??= this.#batches?.then((batches) => {
      abandoned.register(this, { broker: this.#broker, id: this.id });
      return this.#broker.hold(this.id, batches);
    });
    await this.#returned;
    return { job: this.id, fields: heading.fields };
  }

  async profile(): Promise<Profile> {
    return (await this.#outcome).profile;
  }

  subscribe(listener: (progress: QueryProgress) => void): () => void {
    this.#listeners.add(listener);
    if (this.#ended) queueMicrotask(() => this.#listeners.delete(listener) && listener(this.#progress));
    return () => void this.#listeners.delete(listener);
  }

  cancel(): void {
    if (!this.#ended) unawaited(this.#broker.cancel(this.id));
  }

  release(): void {
    this.#released = true;
    this.#batches = this.#result = undefined;
    unawaited(this.#broker.release(this.id));
  }

  async #read(rows: () => Promise<readonly Batch[]>, columns?: readonly number[]): Promise<Table> {
    const { heading } = await this.#outcome;
    if (this.#released) throw new LochanError('closed', 'The job was released. Run the query again to read it.');
    const fields = columns?.map((column) => heading.fields[column]) ?? heading.fields;
    if (!fields.every(Boolean))
      throw new LochanError('invalid_argument', "A window's columns must be positions in the result, from 0.");
    return toTable(toSchema(fields, heading.metadata), await rows());
  }

  #tell(progress: QueryProgress): void {
    this.#progress = progress;
    // Each in a task of its own, so that one that throws neither stops the others nor goes unseen.
    for (const listener of this.#listeners) queueMicrotask(() => listener(progress));
  }

  #end(progress: QueryProgress): void {
    this.#ended = true;
    this.#tell(progress);
    this.#listeners.clear();
  }
}
