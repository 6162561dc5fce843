import type { Scratchpad } from '../../codegen/scratchpad';
import { CELL_BYTES, type Grid } from './cells';
import { NEXT_CELLS, NEXT_ROW, splitPlainRows } from './plain-rows';
import { isBlank, MISQUOTED, RowReader, UNCLOSED, type Dialect } from './rows';

export type SplitFault =
  | { readonly kind: 'misquoted'; readonly at: number }
  | { readonly kind: 'cells'; readonly at: number; readonly count: number };

/** The splitter returns after this many rows, so that the engine can swap in its optimized code. */
const CALL_ROWS = 2048;
const FIRST_ROWS = 64;

function isEmptyRow(bytes: Uint8Array, bounds: Int32Array, index: number, count: number): boolean {
  for (const end = index + 2 * count; index < end; index += 2) {
    if (!isBlank(bytes, bounds[index], bounds[index + 1])) return false;
  }
  return true;
}

/** Splits a chunk up to `end`, the end of its last whole row. The grid lies in `pad`. */
export function splitRows(
  pad: Scratchpad,
  chunk: Uint8Array,
  dialect: Dialect,
  width: number,
  padRows: boolean,
): SplitFault | { grid: Grid; end: number; emptyRows: number } {
  const [size, rowSize] = [chunk.length, width * CELL_BYTES];
  const [text, spare, state] = [pad.load(chunk), pad.allocate(size), pad.allocate(8)];
  let [at, cells, rowCount, room, emptyRows] = [0, 0, 0, 0, 0];

  while (at < size) {
    const old = cells;
    room = room ? Math.ceil(1.1 * rowCount * (size / at)) : FIRST_ROWS;
    cells = pad.allocate(room * rowSize);
    pad.memory.bytes.copyWithin(cells, old, old + rowCount * rowSize);
    pad.free(old);
    const [bytes, bounds, position] = [
      pad.view(Uint8Array, text, size),
      pad.view(Int32Array, cells, 2 * width * room),
      pad.memory.words(state, 2),
    ];
    const reader = new RowReader(bytes, dialect);

    while (at < size && rowCount < room) {
      if (!dialect.spaced) {
        const most = Math.min(room, rowCount + CALL_ROWS);
        position[NEXT_ROW / 4] = at;
        position[NEXT_CELLS / 4] = cells + rowCount * rowSize;
        pad.call(splitPlainRows, state, text, size, cells + most * rowSize, rowSize, dialect.delimiter, dialect.quote);
        at = position[NEXT_ROW / 4];
        rowCount = (position[NEXT_CELLS / 4] - cells) / rowSize;
        if (rowCount === most || at === size) continue;
      }
      const index = 2 * width * rowCount;
      reader.at = at;
      const count = reader.read(bounds, index, width);
      if (count === UNCLOSED) return { grid: { pad, text, size, cells, width, rowCount, spare }, end: at, emptyRows };
      if (count === MISQUOTED) return { kind: 'misquoted', at };
      // With one column, an empty line is how a NULL is written.
      if (width > 1 && count <= width && isEmptyRow(bytes, bounds, index, count)) emptyRows += Number(count > 1);
      else if (count > width || (count < width && !padRows)) return { kind: 'cells', at, count };
      else bounds.fill(0, index + 2 * count, 2 * width * ++rowCount);
      at = reader.at;
    }
  }
  return { grid: { pad, text, size, cells, width, rowCount, spare }, end: at, emptyRows };
}
