import { LochanError } from '../core/errors';
import type { SqlType } from '../core/types';
import { decodeText, encodeText } from '../core/utf8';
import { layoutOf } from '../core/values';
import { checksum } from './checksum';
import { align, zoneCount } from './parts';
import type { FieldId } from './segment';
import type { Encoding, Stripe } from './stripe';

/*
 * A segment as bytes. docs/storage.md is the specification; what is released there never changes its meaning.
 *
 *   chunk 0:     magic, version, length of the directory, its checksum (32 bits each); the directory, as JSON
 *   the body:    blocks, one after another, cut into the rest of chunk 0 and the chunks after it
 *   a block:     a stripe's bytes and then its zone map
 */
const MAGIC = 0x4745534c; // "LSEG"
const VERSION = 1;
const PREAMBLE_BYTES = 16;

/** IndexedDB is slow with small values, so blocks share a chunk up to this size. A body this small stays in chunk 0. */
const SHARED_CHUNK_BYTES = 512 << 10;
const MAX_CHUNK_BYTES = 8 << 20;

/** A stretch of the body. */
interface Block {
  readonly at: number;
  readonly length: number;
  readonly checksum: number;
}

export interface StripeEntry {
  readonly field: FieldId;
  /** The way from the column down to this leaf. It is empty for a column that is not nested. */
  readonly path: readonly string[];
  readonly type: SqlType;
  readonly valueCount: number;
  readonly nullCount: number;
  /** An `Encoding` without its zones, and with big integers as text. */
  readonly encoding: Readonly<Record<string, string | number>>;
  readonly values: Block;
  /** Where in that block the zone map starts, if there is one. */
  readonly zonesAt?: number;
}

export interface Directory {
  readonly rowCount: number;
  /** How much of the body each chunk holds. */
  readonly chunks: readonly number[];
  readonly stripes: readonly StripeEntry[];
}

export const damagedSegment = (cause: string): LochanError =>
  new LochanError(
    'storage',
    `Stored data is damaged: ${cause}. Drop or replace the table that this statement reads, and import its data again.`,
  );

function cutBody(blockLengths: readonly number[]): number[] {
  const total = blockLengths.reduce((a, b) => a + b, 0);
  if (total <= SHARED_CHUNK_BYTES) return [total];
  const chunks: number[] = [];
  for (const length of blockLengths) {
    const last = chunks.length - 1;
    if (last >= 0 && chunks[last] + length <= SHARED_CHUNK_BYTES) chunks[last] += length;
    else for (let rest = length; rest > 0; rest -= MAX_CHUNK_BYTES) chunks.push(Math.min(rest, MAX_CHUNK_BYTES));
  }
  return [0, ...chunks];
}

/** The parts of chunks that a block lies in, with `start` and `end` counted in each chunk's share of the body. */
export function extentsOf(chunks: readonly number[], { at, length }: Pick<Block, 'at' | 'length'>) {
  const extents: { chunk: number; start: number; end: number }[] = [];
  let first = 0;
  chunks.forEach((size, chunk) => {
    const [start, end] = [Math.max(at - first, 0), Math.min(at + length - first, size)];
    if (start < end) extents.push({ chunk, start, end });
    first += size;
  });
  return extents;
}

function toBlock(field: FieldId, { bytes, encoding, ...header }: Stripe, at: number) {
  const { zones, ...rest } = { zones: undefined, ...encoding };
  const block = new Uint8Array(bytes.length + align(zones?.byteLength ?? 0));
  block.set(bytes);
  if (zones) block.set(new Uint8Array(zones.buffer, zones.byteOffset, zones.byteLength), bytes.length);
  const entry: StripeEntry = {
    field,
    path: [],
    ...header,
    encoding: rest.kind === 'packed' ? { ...rest, base: String(rest.base), step: String(rest.step) } : rest,
    values: { at, length: block.length, checksum: checksum(block) },
    zonesAt: zones && bytes.length,
  };
  return { entry, block };
}

/** The chunks of a segment. A stripe of nothing but NULLs is left out, since that is how a missing one reads. */
export function serializeSegment(rowCount: number, stripes: ReadonlyMap<FieldId, Stripe>): ArrayBuffer[] {
  const blocks: ReturnType<typeof toBlock>[] = [];
  let bodyLength = 0;
  for (const [field, stripe] of stripes) {
    if (stripe.nullCount === rowCount) continue;
    blocks.push(toBlock(field, stripe, bodyLength));
    bodyLength += blocks[blocks.length - 1].block.length;
  }
  const sizes = cutBody(blocks.map(({ block }) => block.length));
  const directory: Directory = { rowCount, chunks: sizes, stripes: blocks.map(({ entry }) => entry) };
  const text = encodeText(JSON.stringify(directory));
  const bodyAt = PREAMBLE_BYTES + align(text.length);

  const head = new Uint8Array(bodyAt + sizes[0]);
  head.fill(0x20, PREAMBLE_BYTES, bodyAt).set(text, PREAMBLE_BYTES);
  const preamble = [MAGIC, VERSION, bodyAt - PREAMBLE_BYTES, checksum(head.subarray(PREAMBLE_BYTES, bodyAt))];
  new Uint32Array(head.buffer, 0, 4).set(preamble);

  const chunks = [head.subarray(bodyAt)];
  for (const { entry, block } of blocks) {
    let from = 0;
    for (const { chunk, start, end } of extentsOf(sizes, entry.values)) {
      if (chunk > 0 && sizes[chunk] === block.length) chunks[chunk] = block;
      else (chunks[chunk] ??= new Uint8Array(sizes[chunk])).set(block.subarray(from, from + end - start), start);
      from += end - start;
    }
  }
  return chunks.map((chunk) => chunk.buffer);
}

/** Reads chunk 0. `body` is its share of the body. */
export function parseHead(chunk: ArrayBuffer): { directory: Directory; body: Uint8Array } {
  const [magic, version, length, expected] = chunk.byteLength < PREAMBLE_BYTES ? [] : new Uint32Array(chunk, 0, 4);
  if (magic !== MAGIC || version !== VERSION) throw damagedSegment('a segment has no valid header');
  const text = new Uint8Array(chunk).subarray(PREAMBLE_BYTES, PREAMBLE_BYTES + length);
  if (text.length % 16 || checksum(text) !== expected) throw damagedSegment("a segment's directory fails its checksum");
  return { directory: JSON.parse(decodeText(text)) as Directory, body: new Uint8Array(chunk, PREAMBLE_BYTES + length) };
}

export function parseStripe(entry: StripeEntry, block: Uint8Array): Stripe {
  const { type, valueCount, nullCount, values, zonesAt } = entry;
  if (block.length !== values.length || checksum(block) !== values.checksum) {
    throw damagedSegment('a column fails its checksum');
  }
  const encoding: Record<string, unknown> = { ...entry.encoding };
  if (encoding.kind === 'packed') for (const key of ['base', 'step']) encoding[key] = BigInt(entry.encoding[key]);
  if (zonesAt !== undefined) {
    const Zones = encoding.kind !== 'plain' ? Uint32Array : layoutOf(type) === 'f64' ? Float64Array : BigInt64Array;
    // A copy, so that whoever keeps the zones does not keep the chunk.
    encoding.zones = new Zones(block.slice(zonesAt).buffer, 0, 2 * zoneCount(valueCount));
  }
  return { type, valueCount, nullCount, encoding: encoding as unknown as Encoding, bytes: block.subarray(0, zonesAt) };
}
