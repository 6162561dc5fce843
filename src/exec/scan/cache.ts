import type { Memory } from '../../codegen/memory';
import { typeName } from '../../core/types';
import { literal } from '../../plan/expression';
import { fingerprint } from '../../plan/fingerprint';
import { SEGMENT_BYTES } from '../../segments/limits';
import type { SegmentAddress, StripeReader, StripeRequest } from '../../segments/segment';
import type { StripeHeader } from '../../segments/stripe';
import { BitmapIndex } from './bitmap-index';

/** A stripe in the executor's memory. */
export interface LoadedStripe extends StripeHeader {
  readonly address: number;
}

interface Entry extends LoadedStripe {
  readonly segment: string;
  readonly key: string;
  users: number;
  /** Since it last came to the front of the queue. */
  wasUsed: boolean;
  index?: BitmapIndex;
}

/** Stripes that stay where they are until `release` is called. */
export interface Lease {
  readonly stripes: readonly LoadedStripe[];
  readonly bytesFetched: number;
  readonly bytesRead?: number;
  release(): void;
}

/** A scan makes the same requests of each of its segments. */
const plainKeys = new WeakMap<StripeRequest, string>();

/** Datasets that share a file number its fields differently, and may widen them, so a stripe goes by what it holds. */
function keyOf({ adapter }: SegmentAddress, request: StripeRequest): string {
  const { field, type } = request;
  if (adapter)
    return `${adapter.fields[field] ?? fingerprint(literal(adapter.constants[field] ?? null, type))}/${typeName(type)}`;
  let key = plainKeys.get(request);
  if (key === undefined) plainKeys.set(request, (key = `${field}/${typeName(type)}`));
  return key;
}

/** Keeps the stripes that queries have read, and gives up those that have long been unused when memory runs short. */
export class StripeCache {
  /** Of the memory's `used`, what can be given up. */
  byteCount = 0;
  readonly #bySegment = new Map<string, Map<string, Entry>>();
  /** A queue. One that was used goes from its front to its back, and one that was not is given up. */
  readonly #entries = new Set<Entry>();
  readonly #toIndex = new Set<Entry>();

  constructor(
    private readonly memory: Memory,
    private readonly read: StripeReader,
  ) {
    memory.evict = (which) => {
      let chosen: Entry | undefined;
      for (const entry of this.#entries) {
        if (entry.wasUsed && which === 'oldest') {
          entry.wasUsed = false;
          this.#entries.delete(entry);
          this.#entries.add(entry);
        } else if (entry.users === 0 && entry.address < (chosen?.address ?? Infinity)) chosen = entry;
        if (chosen && which === 'oldest') break;
      }
      return chosen !== undefined && this.#evict(chosen);
    };
  }

  async lease(
    segment: SegmentAddress,
    requests: readonly StripeRequest[],
    signal: AbortSignal,
    read = this.read,
  ): Promise<Lease> {
    const keys = requests.map((request) => keyOf(segment, request));
    const held: Entry[] = [];
    const hold = (index: number): boolean => {
      const entry = this.#bySegment.get(segment.id)?.get(keys[index]);
      if (!entry) return false;
      entry.wasUsed = true;
      entry.users++;
      held[index] = entry;
      return true;
    };
    const release = (): void => held.forEach((entry) => entry.users--);

    const missing = [...keys.keys()].filter((index) => !hold(index));
    if (missing.length === 0) return { stripes: held, bytesFetched: 0, release };
    try {
      const { stripes, ...counts } = await read(
        segment,
        missing.map((index) => requests[index]),
        signal,
      );
      stripes.forEach(({ bytes, ...header }, i) => {
        // Another query may have loaded it meanwhile.
        if (hold(missing[i])) return;
        const address = this.memory.allocate(bytes.length, true);
        this.byteCount += this.memory.sizeOf(address);
        this.memory.bytes.set(bytes, address);
        const entry = { ...header, address, segment: segment.id, key: keys[missing[i]], users: 0, wasUsed: true };
        this.#entries.add(entry);
        this.#bySegment.set(
          segment.id,
          (this.#bySegment.get(segment.id) ?? new Map<string, Entry>()).set(entry.key, entry),
        );
        hold(missing[i]);
      });
      return { stripes: held, ...counts, release };
    } catch (error) {
      release();
      throw error;
    }
  }

  /** Takes in stripes that no query has asked for yet, as long as that leaves most of the memory free. */
  async offer(segment: SegmentAddress, requests: readonly StripeRequest[], read: StripeReader): Promise<void> {
    if (this.memory.used + SEGMENT_BYTES > this.memory.limit / 3) return;
    (await this.lease(segment, requests, new AbortController().signal, read)).release();
  }

  /**
   * A leased stripe's bitmap index, if it has one. Indexes are not stored, since they would double a column's
   * size. `build` says when to make one that is missing: later is when the leaf is idle.
   */
  indexOf(stripe: LoadedStripe, build: 'now' | 'later' | 'never'): BitmapIndex | undefined {
    const entry = stripe as Entry;
    // The leaf of a struct is no entry of its own.
    if (!this.#entries.has(entry)) return undefined;
    if (build === 'now' && !entry.index) {
      entry.index = BitmapIndex.build(this.memory, entry);
      if (entry.index) this.byteCount += this.memory.sizeOf(entry.index.address);
    }
    if (build === 'later' && !entry.index) this.#toIndex.add(entry);
    return entry.index;
  }

  get hasIndexesToBuild(): boolean {
    return this.#toIndex.size > 0;
  }

  buildNextIndex(): void {
    const [stripe] = this.#toIndex;
    if (this.#toIndex.delete(stripe) && !this.indexOf(stripe, 'now')) this.#toIndex.clear();
  }

  forget(segments: Iterable<string>): void {
    for (const id of segments) for (const entry of this.#bySegment.get(id)?.values() ?? []) this.#evict(entry);
  }

  #evict(entry: Entry): boolean {
    if (entry.users > 0) return false;
    const siblings = this.#bySegment.get(entry.segment);
    if (siblings?.delete(entry.key) && siblings.size === 0) this.#bySegment.delete(entry.segment);
    this.#entries.delete(entry);
    this.#toIndex.delete(entry);
    for (const address of entry.index ? [entry.address, entry.index.address] : [entry.address]) {
      this.byteCount -= this.memory.sizeOf(address);
      this.memory.free(address);
    }
    return true;
  }
}
