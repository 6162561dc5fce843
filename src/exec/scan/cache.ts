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
  users: number;
}

/** Stripes that stay where they are until `release` is called. */
export interface Lease {
  readonly stripes: readonly LoadedStripe[];
  readonly bytesFetched: number;
  readonly bytesRead?: number;
  release(): void;
}

/** Datasets that share a file number its fields differently, and may widen them, so a stripe goes by what it holds. */
function keyOf({ id, adapter }: SegmentAddress, { field, type }: StripeRequest): string {
  const content = adapter
    ? (adapter.fields[field] ?? fingerprint(literal(adapter.constants[field] ?? null, type)))
    : field;
  return `${id}/${content}/${typeName(type)}`;
}

/** Keeps the stripes that queries have read, and gives up the least recently used when memory runs short. */
export class StripeCache {
  /** The least recently used first. */
  readonly #entries = new Map<string, Entry>();
  /** Every cached stripe is a key. */
  readonly #indexes = new Map<LoadedStripe, BitmapIndex | undefined>();
  readonly #toIndex = new Set<LoadedStripe>();

  constructor(
    private readonly memory: Memory,
    private readonly read: StripeReader,
  ) {
    memory.evict = () => this.#evict(() => true, 1);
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
      const entry = this.#entries.get(keys[index]);
      if (!entry) return false;
      this.#entries.delete(keys[index]);
      this.#entries.set(keys[index], entry);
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
        const address = this.memory.allocate(bytes.length);
        this.memory.bytes.set(bytes, address);
        const entry = { ...header, address, segment: segment.id, users: 0 };
        this.#entries.set(keys[missing[i]], entry);
        this.#indexes.set(entry, undefined);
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
   * A leased stripe's bitmap index, if it has one. Indexes are not stored, since building one takes less time than
   * reading it would. `build` says when to make one that is missing: later is when the leaf is idle.
   */
  indexOf(stripe: LoadedStripe, build: 'now' | 'later' | 'never'): BitmapIndex | undefined {
    if (!this.#indexes.has(stripe)) return undefined;
    if (this.#indexes.get(stripe)) return this.#indexes.get(stripe);
    if (build === 'now') this.#indexes.set(stripe, BitmapIndex.build(this.memory, stripe));
    if (build === 'later') this.#toIndex.add(stripe);
    return this.#indexes.get(stripe);
  }

  get hasIndexesToBuild(): boolean {
    return this.#toIndex.size > 0;
  }

  buildNextIndex(): void {
    const [stripe] = this.#toIndex;
    if (this.#toIndex.delete(stripe) && !this.indexOf(stripe, 'now')) this.#toIndex.clear();
  }

  forget(segments: ReadonlySet<string>): void {
    this.#evict((entry) => segments.has(entry.segment), Infinity);
  }

  #evict(isUnwanted: (entry: Entry) => boolean, most: number): boolean {
    let count = 0;
    for (const [key, entry] of this.#entries) {
      if (entry.users > 0 || !isUnwanted(entry)) continue;
      this.#entries.delete(key);
      this.memory.free(entry.address);
      const index = this.#indexes.get(entry);
      if (index) this.memory.free(index.address);
      this.#indexes.delete(entry);
      this.#toIndex.delete(entry);
      if (++count >= most) break;
    }
    return count > 0;
  }
}
