/** One stream while this tab holds its lock: a connector fills an inbox, and a writer empties it. */
import type { Catalog } from '../../catalog/catalog';
import type { Stream } from '../../catalog/stream';
import { sleep } from '../../sources/http/request';
import { connectors, type Inlet } from './connectors';
import { deliver, type Delivery } from './delivery';
import { Doubts } from './doubts';
import type { HandOff } from './hand-off';
import { sift, type Arrival } from './messages';
import { Progress } from './progress';
import type { Work } from './work';

/** With this much in the inbox, the connector stops reading. */
const [MOST_EVENTS, MOST_CHARACTERS] = [50_000, 16 << 20];
/** Between the starts of two commits, so that a steady trickle leaves time for queries. */
const LEAST_GAP_MILLIS = 25;
const [FIRST_WAIT_MILLIS, LONGEST_WAIT_MILLIS] = [200, 30_000];

const backOff = (failures: number): number =>
  Math.min(FIRST_WAIT_MILLIS * 2 ** failures, LONGEST_WAIT_MILLIS) * (0.5 + Math.random() / 2);

export interface Surroundings {
  readonly catalog: Catalog;
  readonly work: Work;
  readonly handOff: HandOff;
}

/** Leaves alone a stream that has been paused or defined anew since. */
export function reportStatus(
  catalog: Catalog,
  { id, revision }: Stream,
  status: Stream['status'],
  error?: string,
): Promise<void> {
  return catalog.commit((draft) => {
    const now = draft.snapshot.streams.get(id);
    if (now?.revision === revision && (now.status !== status || now.error !== error))
      draft.streams.set(id, { ...now, status, error });
  });
}

export class Runner {
  readonly #progress: Progress;
  readonly #doubts: Doubts;
  #inbox = { arrivals: [] as Arrival[], skipped: 0, characters: 0 };
  /** Absent while there is nothing to write. */
  #writing?: Promise<void>;
  #whenTaken?: { readonly promise: Promise<void>; readonly resolve: () => void };
  /** Why events are not coming, and why they are not being stored. */
  readonly #faults: { reading?: string; writing?: string } = {};
  #failures = 0;

  constructor(
    private readonly stream: Stream,
    private readonly surroundings: Surroundings,
    private readonly signal: AbortSignal,
  ) {
    this.#progress = new Progress(stream.position);
    this.#doubts = new Doubts(this.#progress, () => this.#rejectDoubts());
  }

  /** Ends when the signal has aborted and what was received is stored. */
  async run(): Promise<void> {
    const { stream, signal } = this;
    const progress = this.#progress;
    const inlet: Inlet = {
      signal,
      work: this.surroundings.work,
      offset: () => progress.offset,
      connected: () => (progress.connected(), this.#report('reading')),
      receive: (message) => {
        const { arrivals, skipped } = sift(message, stream, progress, this.#doubts);
        const room = this.#add(arrivals, skipped, message.text.length);
        if (this.#doubts.size >= MOST_EVENTS) this.#rejectDoubts();
        return room;
      },
      receiveEvents: (events, offset) => {
        progress.judgeId(offset, null);
        return this.#add(
          events.map((event) => ({ event })),
          0,
          0,
        );
      },
    };
    while (!signal.aborted) {
      const began = Date.now();
      try {
        await connectors[stream.connector](stream, inlet);
        this.#failures = 0;
      } catch (error) {
        if (Date.now() - began > LONGEST_WAIT_MILLIS) this.#failures = 0;
        if (!signal.aborted) this.#report('reading', error);
        await this.#rest(backOff(this.#failures++));
      }
    }
    this.#rejectDoubts();
    await this.#writing;
  }

  #rejectDoubts(): void {
    if (this.#doubts.size) void this.#add(this.#doubts.reject(), 0, 0);
  }

  /** Gives a promise where the connector is to wait. */
  #add(arrivals: readonly Arrival[], skipped: number, characters: number): Promise<void> | undefined {
    const inbox = this.#inbox;
    for (const arrival of arrivals) inbox.arrivals.push(arrival);
    inbox.skipped += skipped;
    inbox.characters += characters;
    if (arrivals.length) this.#failures = 0;
    this.#writing ??= this.#write();
    const hasRoom = inbox.arrivals.length < MOST_EVENTS && inbox.characters < MOST_CHARACTERS;
    if (hasRoom || this.signal.aborted) return undefined;
    let resolve = (): void => undefined;
    return (this.#whenTaken ??= { promise: new Promise((taken) => (resolve = taken)), resolve }).promise;
  }

  async #write(): Promise<void> {
    // The messages that came together are stored together.
    await new Promise((resolve) => setTimeout(resolve));
    let isStored = true;
    while (isStored && (this.#inbox.arrivals.length || this.#inbox.skipped)) {
      const gap = this.#rest(LEAST_GAP_MILLIS);
      const delivery = { ...this.#inbox, position: this.#progress.position };
      this.#inbox = { arrivals: [], skipped: 0, characters: 0 };
      this.#release();
      isStored = await this.#store(delivery);
      await gap;
    }
    // After a delivery that was given up, no later one may move the position past it.
    if (isStored) this.#writing = undefined;
    this.#release();
  }

  #release(): void {
    this.#whenTaken?.resolve();
    this.#whenTaken = undefined;
  }

  /** Keeps at it until the stream stops. */
  async #store(delivery: Delivery): Promise<boolean> {
    const { work, handOff } = this.surroundings;
    for (let failures = 0; ; failures++) {
      try {
        for (const path of await work((context) => deliver(this.stream.id, delivery, context), 'UTC'))
          await handOff.follow(path);
        if (failures) this.#report('writing');
        return true;
      } catch (error) {
        if (this.signal.aborted) return false;
        this.#report('writing', error);
        await this.#rest(backOff(failures));
      }
    }
  }

  /** Without a fault, that side works again. */
  #report(side: 'reading' | 'writing', fault?: unknown): void {
    this.#faults[side] = fault === undefined ? undefined : (fault as Error).message;
    const error = this.#faults.writing ?? this.#faults.reading;
    reportStatus(this.surroundings.catalog, this.stream, error === undefined ? 'RUNNING' : 'RETRYING', error).catch(
      (failure: unknown) => console.warn("Lochan could not record a stream's status.", failure),
    );
  }

  /** Stopping cuts it short. */
  async #rest(millis: number): Promise<void> {
    if (!this.signal.aborted) await Promise.allSettled([sleep(millis, this.signal)]);
  }
}
