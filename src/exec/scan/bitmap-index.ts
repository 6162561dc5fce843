import type { Memory } from '../../codegen/memory';
import type { Runtime } from '../../codegen/runtime';
import type { LoadedStripe } from './cache';
import { isCoded } from './column';
import { BITMAP_BYTES, BLOCK_ROWS, tallyCodes, fillContainers, markRows, placeContainers } from './containers';

/*
 * The rows of each code of a stripe, compressed as Roaring bitmaps are. Rows are cut into blocks of 65,536, and each
 * code has one container for each block: its rows as 16-bit numbers or, where that would be no smaller, a bitmap.
 *
 * An index starts with tables of 32-bit words, each with a word for every code, one for NULL and one for the end. The
 * first has how many entries the earlier codes have. Then comes one for each block, with its containers' offsets.
 */
/** With more codes than this, the tables would outgrow the containers. */
const MOST_CODES = 1 << 15;

/** Codes from the first, up to but without the second. */
export type CodeRange = readonly [from: number, to: number];

/** The bytes of a plain bitmap for some rows. */
export const markBytes = (rowCount: number): number => Math.ceil(rowCount / BLOCK_ROWS) * BITMAP_BYTES;

/** The codes of a flat stripe, or of a list's elements together with where each row's begin. */
function codesOf({ address, encoding }: LoadedStripe) {
  if (isCoded(encoding)) return { encoding, address, offsets: 0 };
  const list = encoding.kind === 'nested' && encoding.root.kind === 'list' ? encoding.root : undefined;
  if (list?.child.kind !== 'leaf') return undefined;
  const { at, stripe } = list.child;
  if (!isCoded(stripe.encoding)) return undefined;
  const offsets = address + list.offsetsAt;
  return { encoding: stripe.encoding, address: address + at, offsets };
}

export const canIndex = (stripe: LoadedStripe): boolean =>
  (codesOf(stripe)?.encoding.codeCount ?? Infinity) <= MOST_CODES;

export class BitmapIndex {
  private constructor(
    readonly address: number,
    private readonly rowCount: number,
    private readonly tableBytes: number,
  ) {}

  /** A counting sort of each block's rows by their codes. Gives nothing where there is no room to spare. */
  static build(runtime: Runtime, stripe: LoadedStripe): BitmapIndex | undefined {
    const source = codesOf(stripe);
    if (!source) return undefined;
    const { memory } = runtime;
    const { address: codes, encoding, offsets } = source;
    const { width } = encoding;
    const [rowCount, tableBytes] = [stripe.valueCount, 4 * (encoding.codeCount + 2)];
    const blocks = Array.from({ length: Math.ceil(rowCount / BLOCK_ROWS) }, (_, block) => ({
      table: (block + 1) * tableBytes,
      from: block * BLOCK_ROWS,
      to: Math.min(rowCount, (block + 1) * BLOCK_ROWS),
    }));
    const firstCode = (row: number): number =>
      codes + width * (offsets ? memory.view.getUint32(offsets + 4 * row, true) : row);

    const headBytes = (blocks.length + 1) * tableBytes;
    const draft = memory.allocateSpare(headBytes);
    if (draft === undefined) return undefined;
    memory.bytes.fill(0, draft, draft + headBytes);
    let size = headBytes;
    for (const { table, from, to } of blocks) {
      runtime.routine(tallyCodes)(firstCode(from), firstCode(to), width, draft + table);
      size = runtime.routine(placeContainers)(draft + table, tableBytes, draft, size);
    }
    const address = memory.allocateSpare(size);
    if (address !== undefined) {
      memory.bytes.copyWithin(address, draft, draft + headBytes).fill(0, address + headBytes, address + size);
      for (const { table, from, to } of blocks)
        runtime.routine(fillContainers)(address, address + table, draft + table, codes, width, offsets, from, to);
    }
    memory.free(draft);
    return address === undefined ? undefined : new BitmapIndex(address, rowCount, tableBytes);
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
