/**
 * What every sketch starts with. Users store sketches, so this is part of the stored format. All is little-endian.
 *
 * | Bytes   | Content                                                                        |
 * | 0 to 1  | 0xF3 and 'S'                                                                   |
 * | 2       | The kind: its place in `SKETCH_KINDS`, from 1                                  |
 * | 3       | The version of the layout                                                      |
 * | 4 to 7  | A checksum of all other bytes                                                  |
 * | 8 to 15 | A double: the estimate of different values, or the number of values            |
 * | 16 on   | The size parameter in 4 bytes, which is 0 for no values, and the kind's own body |
 */
import { LochanError } from './errors';
import { SKETCH_KINDS, type SketchKind } from './types';

const MAGIC = 0x53f3;
const VERSION = 1;
const CHECKSUM_AT = 4;
export const COUNT_AT = 8;
export const SIZE_AT = 16;
export const BODY_AT = 20;

/** A sketch whose header and checksum are sound. Its body lies in `view`, from `start` to `end`. */
export interface Sketch {
  readonly count: number;
  readonly size: number;
  readonly view: DataView;
  readonly start: number;
  readonly end: number;
}

const NAMES: Record<SketchKind, string> = {
  hll: 'HLL sketch',
  theta: 'theta sketch',
  quantile: 'quantile sketch',
  histogram: 'histogram sketch',
};

export const viewOf = ({ buffer, byteOffset, byteLength }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, byteLength);

const SLAB_BYTES = 1 << 16;
let slab = new ArrayBuffer(0);
let taken = 0;

/** A view of new zeros. Small ones share a buffer, since making one costs more than making a small sketch does. */
export function zeros<View>(
  Kind: { new (buffer: ArrayBuffer, offset: number, count: number): View; readonly BYTES_PER_ELEMENT: number },
  count: number,
): View {
  const byteCount = Math.ceil((count * Kind.BYTES_PER_ELEMENT) / 8) * 8;
  if (byteCount > SLAB_BYTES / 8) return new Kind(new ArrayBuffer(byteCount), 0, count);
  if (taken + byteCount > slab.byteLength) [slab, taken] = [new ArrayBuffer(SLAB_BYTES), 0];
  taken += byteCount;
  return new Kind(slab, taken - byteCount, count);
}

function checksum(view: DataView, start: number, end: number): number {
  let sum = view.getInt32(start, true) + end - start;
  for (let at = start + COUNT_AT; at + 4 <= end; at += 4) {
    sum = Math.imul(sum ^ view.getInt32(at, true), 0x9e3779b1);
    sum ^= sum >>> 15;
  }
  return sum;
}

/** `fill` writes the body, which is whole words from `BODY_AT` on. */
export function writeSketch(
  kind: SketchKind,
  { count, size }: Pick<Sketch, 'count' | 'size'>,
  bodyLength: number,
  fill?: (view: DataView, bytes: Uint8Array) => void,
): Uint8Array {
  const bytes = zeros(Uint8Array, BODY_AT + bodyLength);
  const view = viewOf(bytes);
  view.setUint32(0, MAGIC | ((SKETCH_KINDS.indexOf(kind) + 1) << 16) | (VERSION << 24), true);
  view.setFloat64(COUNT_AT, count, true);
  view.setUint32(SIZE_AT, size, true);
  fill?.(view, bytes);
  view.setInt32(CHECKSUM_AT, checksum(view, 0, view.byteLength), true);
  return bytes;
}

export const emptySketch = (kind: SketchKind): Uint8Array => writeSketch(kind, { count: 0, size: 0 }, 0).slice();

export const hasHeader = (view: DataView, start = 0, end = view.byteLength): boolean =>
  end - start >= 4 && view.getUint16(start, true) === MAGIC;

const unreadable = (message: string): LochanError => new LochanError('invalid_argument', message);

export const foreignSketch = (kind: SketchKind): LochanError =>
  unreadable(
    `This BLOB is no sketch of Lochan's. ${kind}_sketch(x) makes one; those of Druid and DataSketches cannot be read.`,
  );

export const damagedSketch = (kind: SketchKind): LochanError =>
  unreadable(`This ${NAMES[kind]} is damaged: its bytes were changed or cut short. Make it again from the rows.`);

export const wrongSketch = (found: SketchKind, wanted: SketchKind): LochanError =>
  unreadable(`Expected one kind of sketch and found another: ${NAMES[wanted]}es do not mix with ${NAMES[found]}es.`);

export function readSketch(kind: SketchKind, view: DataView, start = 0, end = view.byteLength): Sketch {
  if (!hasHeader(view, start, end)) throw foreignSketch(kind);
  const [found, version] = [SKETCH_KINDS.at(view.getUint8(start + 2) - 1), view.getUint8(start + 3)];
  if (version > VERSION)
    throw unreadable(`This sketch has the layout ${version}, and this Lochan reads up to ${VERSION}. Use a newer one.`);
  const isWhole = end - start >= BODY_AT && (end - start) % 4 === 0;
  if (!found || !isWhole || view.getInt32(start + CHECKSUM_AT, true) !== checksum(view, start, end))
    throw damagedSketch(kind);
  if (found !== kind) throw wrongSketch(found, kind);
  const [count, size] = [view.getFloat64(start + COUNT_AT, true), view.getUint32(start + SIZE_AT, true)];
  return { count, size, view, start: start + BODY_AT, end };
}

/** A sketch as results show it, from its header alone. Gives nothing for other bytes. */
export function describeSketch(bytes: Uint8Array): string | undefined {
  const view = viewOf(bytes);
  const kind = bytes.length >= BODY_AT && hasHeader(view) && bytes[2] ? SKETCH_KINDS.at(bytes[2] - 1) : undefined;
  if (!kind) return undefined;
  const count = Math.round(view.getFloat64(COUNT_AT, true));
  const figure = count.toLocaleString('en');
  const what = kind === 'hll' || kind === 'theta' ? `≈${figure} distinct` : `${figure} value${count === 1 ? '' : 's'}`;
  return `${what} (${NAMES[kind]}, ${bytes.length.toLocaleString('en')} bytes)`;
}
