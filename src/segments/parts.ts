import { routine } from '../codegen/routine';
import { scratchpads, type Scratchpad } from '../codegen/scratchpad';
import { i32 } from '../wasm/expressions';
import type { ColumnStatistics } from './segment';
import { ZONE_ROWS, type Encoding } from './stripe';

/** The rows of one column, to be encoded. */
export interface ColumnRows {
  readonly rowCount: number;
  readonly nullCount: number;
  /** One byte a row; absent where no row is NULL. */
  readonly nulls?: Uint8Array;
}

/** What an encoder makes of a column. */
export interface Encoded extends Pick<ColumnStatistics, 'min' | 'max'> {
  readonly encoding: Encoding;
  readonly bytes: Uint8Array;
  readonly sketch: Uint8Array;
  /** Absent unless it was counted exactly. */
  readonly distinctCount?: number;
}

export const MAX_CODES = 2 ** 31 - 1;

export const align = (offset: number): number => Math.ceil(offset / 16) * 16;

export const zoneCount = (rowCount: number): number => Math.ceil(rowCount / ZONE_ROWS);

export function codeWidth(codeCount: number, { nullCount }: ColumnRows): 1 | 2 | 4 {
  const needed = codeCount + Number(nullCount > 0);
  return needed <= 1 << 8 ? 1 : needed <= 1 << 16 ? 2 : 4;
}

/** The scratchpad of the encoders. */
export const encodingPad = scratchpads();

/** Narrows one zone's 32-bit codes, with `nullCode` where `nulls`, unless it is 0, has a 1. Stores the least and the greatest. */
const narrowCodes = routine(
  'narrowCodes',
  ['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, from, to, nulls, nullCode, target, width, zone) => {
    const [least, greatest, flag, out] = [
      f.variable(i32(-1)),
      f.variable(i32(0)),
      f.variable(nulls),
      f.variable(target),
    ];
    f.for(from, to, 4, (at) => {
      const code = f.let(flag.loadU8().select(nullCode, at.loadI32()));
      f.set(least, code.ltU(least).select(code, least));
      f.set(greatest, code.gtU(greatest).select(code, greatest));
      // The next code overwrites the bytes that are too many.
      f.store(out, code);
      f.set(out, out.add(width));
      f.set(flag, flag.add(nulls.ne(0)));
    });
    f.store(zone, least);
    f.store(zone, greatest, 4);
    return i32(0);
  },
);

interface LaidOutCodes {
  readonly coded: { readonly width: 1 | 2 | 4; readonly codeCount: number; readonly zones: Uint32Array };
  readonly bytes: Uint8Array;
  readonly end: number;
}

/** Gives NULLs their code, and lays the codes out at the start of a stripe that has `spare` bytes after them. */
export function layOutCodesAt(
  pad: Scratchpad,
  codes: number,
  codeCount: number,
  rows: ColumnRows,
  spare = 0,
): LaidOutCodes {
  const { rowCount } = rows;
  const width = codeWidth(codeCount, rows);
  const nulls = rows.nulls ? pad.load(rows.nulls) : 0;
  const [narrowed, zones] = [pad.allocate(rowCount * width), pad.allocate(8 * zoneCount(rowCount))];
  for (let row = 0; row < rowCount; row += ZONE_ROWS) {
    const end = codes + 4 * Math.min(rowCount, row + ZONE_ROWS);
    pad.call(
      narrowCodes,
      codes + 4 * row,
      end,
      nulls && nulls + row,
      codeCount,
      narrowed + row * width,
      width,
      zones + (8 * row) / ZONE_ROWS,
    );
  }
  const end = align(rowCount * width);
  const bytes = new Uint8Array(end + align(spare));
  bytes.set(pad.view(Uint8Array, narrowed, rowCount * width));
  return { coded: { width, codeCount, zones: pad.memory.words(zones, 2 * zoneCount(rowCount)).slice() }, bytes, end };
}

export function layOutCodes(codes: Int32Array, codeCount: number, rows: ColumnRows, spare = 0): LaidOutCodes {
  const pad = encodingPad();
  return layOutCodesAt(pad, pad.load(codes), codeCount, rows, spare);
}

/** A stripe with `size` bytes left empty at its start, and then the bitmap of its NULLs. */
export function layOutMask(size: number, { rowCount, nulls }: ColumnRows): { bytes: Uint8Array; nullsAt: number } {
  const nullsAt = align(size);
  const bytes = new Uint8Array(nullsAt + (nulls ? align(Math.ceil(rowCount / 8)) : 0));
  if (nulls) for (let row = 0; row < rowCount; row++) if (nulls[row]) bytes[nullsAt + (row >> 3)] |= 1 << (row & 7);
  return { bytes, nullsAt };
}
