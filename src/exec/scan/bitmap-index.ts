import type { Memory } from '../../codegen/memory';
import { routine } from '../../codegen/routine';
import type { Runtime } from '../../codegen/runtime';
import { i32 } from '../../wasm/expressions';
import type { LoadedStripe } from './cache';
import { isCoded } from './column';

/*
 * The rows of each code of a stripe, compressed as Roaring bitmaps are. Rows are cut into blocks of 65,536, and each
 * code has one container for each block: its rows as 16-bit numbers or, where that would be no smaller, a bitmap.
 *
 * An index starts with tables of 32-bit words, each with a word for every code, one for NULL and one for the end. The
 * first has how many entries the earlier codes have. Then comes one for each block, with its containers' offsets.
 */
const BLOCK_ROWS = 1 << 16;
const BITMAP_BYTES = BLOCK_ROWS / 8;
/** With more codes than this, the tables would outgrow the containers. */
const MOST_CODES = 1 << 15;

/** Codes from the first, up to but without the second. */
export type CodeRange = readonly [from: number, to: number];

/** The bytes of a plain bitmap for some rows. */
export const markBytes = (rowCount: number): number => Math.ceil(rowCount / BLOCK_ROWS) * BITMAP_BYTES;

const markRows = routine('markRows', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, index, from, to, marks) => {
  f.for(from, to, 4, (offsets) => {
    const [start, end] = [f.let(index.add(offsets.loadI32())), f.let(index.add(offsets.loadI32(4)))];
    f.if(
      end.sub(start).eq(BITMAP_BYTES),
      () =>
        f.for(0, i32(BITMAP_BYTES), 16, (at) =>
          f.store(marks.add(at), marks.add(at).loadV128().or(start.add(at).loadV128())),
        ),
      () =>
        f.for(start, end, 2, (at) => {
          const row = f.let(at.loadU16());
          const byte = f.let(marks.add(row.shrU(3)));
          f.storeNarrow(byte, byte.loadU8().or(i32(1).shl(row.and(7))), 1);
        }),
    );
  });
  return i32(0);
});

/** The codes of a flat stripe, or of a list's elements together with where each row's begin. */
function codesOf({ address, encoding, valueCount }: LoadedStripe) {
  if (isCoded(encoding)) return { encoding, address, entryCount: valueCount };
  const list = encoding.kind === 'nested' && encoding.root.kind === 'list' ? encoding.root : undefined;
  if (list?.child.kind !== 'leaf') return undefined;
  const { at, stripe } = list.child;
  if (!isCoded(stripe.encoding)) return undefined;
  const offsets = address + list.offsetsAt;
  return { encoding: stripe.encoding, address: address + at, entryCount: stripe.valueCount, offsets };
}

export const canIndex = (stripe: LoadedStripe): boolean =>
  (codesOf(stripe)?.encoding.codeCount ?? Infinity) <= MOST_CODES;

export class BitmapIndex {
  private constructor(
    readonly address: number,
    private readonly rowCount: number,
    private readonly tableBytes: number,
  ) {}

  /** Gives nothing where there is no room to spare. */
  static build(memory: Memory, stripe: LoadedStripe): BitmapIndex | undefined {
    const source = codesOf(stripe);
    if (!source) return undefined;
    const { width, codeCount } = source.encoding;
    const rowCount = stripe.valueCount;
    const Codes = width === 1 ? Uint8Array : width === 2 ? Uint16Array : Uint32Array;
    const codes = new Codes(memory.wasm.buffer, source.address, source.entryCount);
    const offsets = source.offsets === undefined ? undefined : memory.words(source.offsets, rowCount + 1);
    const image = layOut(codes, offsets, rowCount, codeCount + 2);
    const address = memory.allocateSpare(image.length);
    if (address === undefined) return undefined;
    memory.bytes.set(image, address);
    return new BitmapIndex(address, rowCount, 4 * (codeCount + 2));
  }

  /** How many rows have these codes. A list counts once for each element that does. */
  count({ view }: Memory, [from, to]: CodeRange): number {
    return view.getUint32(this.address + 4 * to, true) - view.getUint32(this.address + 4 * from, true);
  }

  /** Sets their bits in a plain bitmap. */
  mark(runtime: Runtime, [from, to]: CodeRange, marks: number): void {
    const run = runtime.routine(markRows);
    for (let block = 0; block * BLOCK_ROWS < this.rowCount; block++) {
      const table = this.address + (block + 1) * this.tableBytes;
      run(this.address, table + 4 * from, table + 4 * to, marks + block * BITMAP_BYTES);
    }
  }
}

/** A counting sort of each block's rows by their codes. */
function layOut(
  codes: ArrayLike<number>,
  offsets: Uint32Array | undefined,
  rowCount: number,
  tableSize: number,
): Uint8Array {
  const blockCount = Math.ceil(rowCount / BLOCK_ROWS);
  const tables = new Uint32Array((blockCount + 1) * tableSize);
  const firstEntry = (row: number): number => (offsets ? offsets[row] : row);
  const blockEnd = (block: number): number => Math.min(rowCount, (block + 1) * BLOCK_ROWS);
  let size = tables.byteLength;
  for (let block = 0; block < blockCount; block++) {
    const table = tables.subarray((block + 1) * tableSize, (block + 2) * tableSize);
    for (let i = firstEntry(block * BLOCK_ROWS), end = firstEntry(blockEnd(block)); i < end; i++) table[codes[i]]++;
    for (let code = 0, earlier = 0; code < tableSize; code++) {
      const count = table[code];
      tables[code] += earlier;
      table[code] = size;
      earlier += count;
      size += Math.min(2 * count, BITMAP_BYTES);
    }
  }

  const image = new Uint16Array(size / 2);
  image.set(new Uint16Array(tables.buffer));
  for (let block = 0; block < blockCount; block++) {
    const table = tables.subarray((block + 1) * tableSize, (block + 2) * tableSize);
    // Where each code's next row goes; for a bitmap, the complement of where it starts.
    const next = Int32Array.from(table, (at, code) => (table[code + 1] - at === BITMAP_BYTES ? ~(at / 2) : at / 2));
    for (let row = block * BLOCK_ROWS, i = firstEntry(row), end = blockEnd(block); row < end; row++) {
      for (const last = firstEntry(row + 1); i < last; i++) {
        const at = next[codes[i]];
        if (at < 0) image[~at + ((row & 0xffff) >> 4)] |= 1 << (row & 15);
        else image[next[codes[i]]++] = row;
      }
    }
  }
  return new Uint8Array(image.buffer);
}
