import type { Memory } from '../../codegen/memory';
import { typeName } from '../../core/types';
import { literal } from '../../plan/expression';
import { fingerprint } from '../../plan/fingerprint';
import { SEGMENT_BYTES } from '../../segments/limits';
import type { SegmentAddress, StripeReader, StripeRequest } from '../../segments/segment';
import type { StripeHeader } from '../../segments/stripe';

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
        this.#entries.set(keys[missing[i]], { ...header, address, segment: segment.id, users: 0 });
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

  forget(segments: ReadonlySet<string>): void {
    this.#evict((entry) => segments.has(entry.segment), Infinity);
  }

  #evict(isUnwanted: (entry: Entry) => boolean, most: number): boolean {
    let count = 0;
    for (const [key, entry] of this.#entries) {
      if (entry.users > 0 || !isUnwanted(entry)) continue;
      this.#entries.delete(key);
      this.memory.free(entry.address);
      if (++count >= most) break;
    }
    return count > 0;
  }
}
