import type { Memory } from '../../codegen/memory';
import type { Runtime } from '../../codegen/runtime';
import { typeName } from '../../core/types';
import { literal } from '../../plan/expression';
import { fingerprint } from '../../plan/fingerprint';
import { SEGMENT_BYTES } from '../../segments/limits';
import type { SegmentAddress, StripeReader, StripeRequest } from '../../segments/segment';
import type { Stripe, StripeHeader } from '../../segments/stripe';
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
  readonly bytesRead: number;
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

  private readonly memory: Memory;

  constructor(
    private readonly runtime: Runtime,
    private readonly read: StripeReader,
  ) {
    this.memory = runtime.memory;
    this.memory.evict = (which) => {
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

  /** It is given at once where all of the stripes are here. */
  lease(
    segment: SegmentAddress,
    requests: readonly StripeRequest[],
    signal: AbortSignal,
    read = this.read,
  ): Lease | Promise<Lease> {
    const stripes: Entry[] = [];
    const missing: number[] = [];
    for (let i = 0; i < requests.length; i++) {
      const entry = this.#hold(segment, requests[i]);
      if (entry) stripes[i] = entry;
      else missing.push(i);
    }
    const lease = { stripes, bytesFetched: 0, bytesRead: 0, release: () => stripes.forEach((entry) => entry.users--) };
    if (missing.length === 0) return lease;
    const load = async (): Promise<Lease> => {
      const wanted = missing.map((i) => requests[i]);
      const { stripes: loaded, ...counts } = await read(segment, wanted, signal);
      // Another query may have loaded one meanwhile.
      loaded.forEach(
        (stripe, i) => (stripes[missing[i]] = this.#hold(segment, wanted[i]) ?? this.#add(segment, wanted[i], stripe)),
      );
      return { ...lease, ...counts };
    };
    return load().catch((error: unknown) => {
      lease.release();
      throw error;
    });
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
      entry.index = BitmapIndex.build(this.runtime, entry);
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

  #hold(segment: SegmentAddress, request: StripeRequest): Entry | undefined {
    const entry = this.#bySegment.get(segment.id)?.get(keyOf(segment, request));
    if (!entry) return undefined;
    entry.wasUsed = true;
    entry.users++;
    return entry;
  }

  /** The new entry is held. All have the same properties, which keeps the code that reads them quick. */
  #add(segment: SegmentAddress, request: StripeRequest, stripe: Stripe): Entry {
    const { type, valueCount, nullCount, encoding, bytes } = stripe;
    const address = this.memory.allocate(bytes.length, true);
    this.byteCount += this.memory.sizeOf(address);
    this.memory.bytes.set(bytes, address);
    const [id, key] = [segment.id, keyOf(segment, request)];
    const entry = {
      type,
      valueCount,
      nullCount,
      encoding,
      address,
      segment: id,
      key,
      users: 1,
      wasUsed: true,
      index: undefined,
    };
    this.#entries.add(entry);
    this.#bySegment.set(id, (this.#bySegment.get(id) ?? new Map<string, Entry>()).set(key, entry));
    return entry;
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
