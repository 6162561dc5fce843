import { assert, LochanError, present } from '../core/errors';
import type { SqlType } from '../core/types';
import { decodeText, encodeText } from '../core/utf8';
import { layoutOf } from '../core/values';
import { checksum } from './checksum';
import type { EncodedColumn } from './nested/column';
import { align, zoneCount } from './parts';
import type { FieldId } from './segment';
import type { Encoding, Stripe } from './stripe';

/*
 * A segment as bytes. docs/storage.md is the specification; what is released there never changes its meaning.
 *
 *   chunk 0:     magic, version, length of the directory, its checksum (32 bits each); the directory, as JSON
 *   the body:    blocks, one after another, cut into the rest of chunk 0 and the chunks after it
 *   a block:     a stripe's bytes and then its zone map, or a nested leaf's levels
 */
const MAGIC = 0x4745534c; // "LSEG"
const VERSION = 1;
const PREAMBLE_BYTES = 16;

/** IndexedDB is slow with small values, so blocks share a chunk up to this size. A body this small stays in chunk 0. */
const SHARED_CHUNK_BYTES = 512 << 10;
/** Nested columns have many small blocks. They share smaller chunks, so that one leaf is read with few others. */
const LEAST_SHARED_CHUNK_BYTES = 32 << 10;
const MAX_CHUNK_BYTES = 8 << 20;

/** A stretch of the body. */
export interface Block {
  readonly at: number;
  readonly length: number;
  readonly checksum: number;
}

export interface StripeEntry {
  readonly type: SqlType;
  readonly valueCount: number;
  readonly nullCount: number;
  /** An `Encoding` without its zones, and with big integers as text. */
  readonly encoding: Readonly<Record<string, string | number>>;
  readonly values: Block;
  /** Where in that block the zone map starts, if there is one. */
  readonly zonesAt?: number;
}

interface LeafEntry {
  readonly entryCount: number;
  readonly repetitions?: Block;
  /** Their levels add up to the definition levels. */
  readonly definitions: readonly (Block & { readonly greatest: number })[];
  readonly stripe?: StripeEntry;
}

export interface NestedEntry {
  readonly field: FieldId;
  /** Its `required` parts take no definition level in this segment. */
  readonly type: SqlType;
  /** One for each leaf of the type, depth first. */
  readonly leaves: readonly LeafEntry[];
}

interface Directory {
  readonly rowCount: number;
  /** How much of the body each chunk holds. */
  readonly chunks: readonly number[];
  readonly stripes: readonly (StripeEntry & { readonly field: FieldId })[];
  readonly nested?: readonly NestedEntry[];
}

export class DamagedSegment extends LochanError {}

export const damagedSegment = (cause: string): LochanError =>
  new DamagedSegment('storage', `Stored data is damaged: ${cause}.`);

function cutBody(blockLengths: readonly number[], hasLeaves: boolean): number[] {
  const total = blockLengths.reduce((a, b) => a + b, 0);
  if (total <= SHARED_CHUNK_BYTES) return [total];
  const shared = hasLeaves
    ? Math.min(SHARED_CHUNK_BYTES, Math.max(LEAST_SHARED_CHUNK_BYTES, total / 256))
    : SHARED_CHUNK_BYTES;
  const chunks: number[] = [];
  for (const length of blockLengths) {
    const last = chunks.length - 1;
    if (last >= 0 && chunks[last] + length <= shared) chunks[last] += length;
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

/** Adds a block to the body, unless that very one is there. */
type Append = (bytes: Uint8Array) => Block;

function appendStripe({ bytes, encoding, ...header }: Stripe, append: Append): StripeEntry {
  assert(encoding.kind !== 'nested', 'a nested column to be stored by its leaves');
  const { zones, ...rest } = { zones: undefined, ...encoding };
  const block = new Uint8Array(bytes.length + align(zones?.byteLength ?? 0));
  block.set(bytes);
  if (zones) block.set(new Uint8Array(zones.buffer, zones.byteOffset, zones.byteLength), bytes.length);
  return {
    ...header,
    encoding: rest.kind === 'packed' ? { ...rest, base: String(rest.base), step: String(rest.step) } : rest,
    values: append(block),
    zonesAt: zones && bytes.length,
  };
}

function appendLeaves({ leaves, packed }: EncodedColumn, append: Append): LeafEntry[] {
  const blockOf = (levels: Uint8Array): Block => append(present(packed.get(levels), 'packed levels'));
  return Array.from(leaves.values(), ({ entryCount, repetitions, terms, values }) => ({
    entryCount,
    repetitions: repetitions && blockOf(repetitions),
    definitions: terms.map(({ levels, greatest }) => ({ ...blockOf(levels), greatest })),
    stripe: values && appendStripe(values, append),
  }));
}

/** The chunks of a segment. A column of nothing but NULLs is left out, since that is how a missing one reads. */
export function serializeSegment(
  rowCount: number,
  columns: ReadonlyMap<FieldId, Stripe | EncodedColumn>,
): ArrayBuffer[] {
  const blocks = new Map<Uint8Array, Block>();
  let bodyLength = 0;
  const append: Append = (bytes) => {
    let block = blocks.get(bytes);
    if (block) return block;
    blocks.set(bytes, (block = { at: bodyLength, length: bytes.length, checksum: checksum(bytes) }));
    bodyLength += bytes.length;
    return block;
  };
  const stripes: Directory['stripes'][number][] = [];
  const nested: NestedEntry[] = [];
  for (const [field, column] of columns) {
    if (('shape' in column ? column.statistics : column).nullCount === rowCount) continue;
    if ('shape' in column) nested.push({ field, type: column.shape.type, leaves: appendLeaves(column, append) });
    else stripes.push({ field, ...appendStripe(column, append) });
  }
  const sizes = cutBody(
    Array.from(blocks.values(), ({ length }) => length),
    nested.length > 0,
  );
  const directory: Directory = { rowCount, chunks: sizes, stripes, nested: nested.length ? nested : undefined };
  const text = encodeText(JSON.stringify(directory));
  const bodyAt = PREAMBLE_BYTES + align(text.length);

  const head = new Uint8Array(bodyAt + sizes[0]);
  head.fill(0x20, PREAMBLE_BYTES, bodyAt).set(text, PREAMBLE_BYTES);
  const preamble = [MAGIC, VERSION, bodyAt - PREAMBLE_BYTES, checksum(head.subarray(PREAMBLE_BYTES, bodyAt))];
  new Uint32Array(head.buffer, 0, 4).set(preamble);

  const chunks: Uint8Array[] = [head.subarray(bodyAt)];
  for (const [block, place] of blocks) {
    let from = 0;
    for (const { chunk, start, end } of extentsOf(sizes, place)) {
      if (chunk > 0 && sizes[chunk] === block.length) chunks[chunk] = block;
      else (chunks[chunk] ??= new Uint8Array(sizes[chunk])).set(block.subarray(from, from + end - start), start);
      from += end - start;
    }
  }
  return chunks.map((chunk) => chunk.buffer as ArrayBuffer);
}

/** Reads chunk 0. `body` is its share of the body. */
export function parseHead(chunk: ArrayBuffer): { directory: Directory; body: Uint8Array } {
  const [magic, version, length, expected] = chunk.byteLength < PREAMBLE_BYTES ? [] : new Uint32Array(chunk, 0, 4);
  if (magic !== MAGIC || version !== VERSION) throw damagedSegment('a segment has no valid header');
  const text = new Uint8Array(chunk).subarray(PREAMBLE_BYTES, PREAMBLE_BYTES + length);
  if (text.length % 16 || checksum(text) !== expected) throw damagedSegment("a segment's directory fails its checksum");
  return { directory: JSON.parse(decodeText(text)) as Directory, body: new Uint8Array(chunk, PREAMBLE_BYTES + length) };
}

export function verified(bytes: Uint8Array, block: Block): Uint8Array {
  if (bytes.length === block.length && checksum(bytes) === block.checksum) return bytes;
  throw damagedSegment('a column fails its checksum');
}

export function parseStripe(entry: StripeEntry, block: Uint8Array): Stripe {
  const { type, valueCount, nullCount, zonesAt } = entry;
  const encoding: Record<string, unknown> = { ...entry.encoding };
  if (encoding.kind === 'packed') for (const key of ['base', 'step']) encoding[key] = BigInt(entry.encoding[key]);
  if (zonesAt !== undefined) {
    const Zones = encoding.kind !== 'plain' ? Uint32Array : layoutOf(type) === 'f64' ? Float64Array : BigInt64Array;
    // A copy, so that whoever keeps the zones does not keep the chunk.
    encoding.zones = new Zones(block.slice(zonesAt).buffer, 0, 2 * zoneCount(valueCount));
  }
  return { type, valueCount, nullCount, encoding: encoding as unknown as Encoding, bytes: block.subarray(0, zonesAt) };
}
