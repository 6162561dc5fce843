import { routine } from '../../codegen/routine';
import { i32, i64, type I32 } from '../../wasm/expressions';
import { CR, LF } from './rows';

/** Where the splitter's state keeps the offset of the next row, and the address for that row's cells. */
export const NEXT_ROW = 0;
export const NEXT_CELLS = 4;

/**
 * Splits rows as `RowReader` does, for as long as they are plain: of `rowSize` bytes of cells, not blank, and with
 * quotes only around cells that have none inside. It stops before any other row, and when the cells reach `cellsEnd`.
 * Sixty-four bytes at a time are searched for delimiters, quotes and line breaks, and then only those are visited.
 */
export const splitPlainRows = routine(
  'splitPlainRows',
  ['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, state, text, size, cellsEnd, rowSize, delimiter, quote) => {
    const [start, cell] = [f.variable(state.loadI32(NEXT_ROW)), f.variable(state.loadI32(NEXT_CELLS))];
    const [block, marks, at, byte] = [
      f.variable(start.sub(64)),
      f.variable(i64(0)),
      f.declare('i32'),
      f.declare('i32'),
    ];
    const sought = [delimiter, quote.lt(0).select(delimiter, quote), i32(LF), i32(CR)].map((mark) =>
      f.let(mark.splat(1)),
    );

    f.block((stop) => {
      const advance = (): void => {
        f.while(marks.isZero(), () => {
          f.set(block, block.add(64));
          f.jumpIf(block.geU(size), stop);
          for (let offset = 0; offset < 64; offset += 16) {
            const bytes = f.let(text.add(block).loadV128(offset));
            const found = sought.map((mark) => bytes.eq(mark, 1)).reduce((a, b) => a.or(b));
            f.set(marks, marks.or(found.bitmask().toI64U().shl(offset)));
          }
        });
        f.set(at, block.add(marks.trailingZeros().toI32()));
        f.set(marks, marks.and(marks.sub(1)));
        f.set(byte, text.add(at).loadU8());
      };
      const put = (from: I32, to: I32): void => (f.store(cell, from), f.store(cell, to, 4));

      f.while(cell.ltU(cellsEnd), () => {
        const [rowEnd, isFilled] = [f.let(cell.add(rowSize)), f.variable(i32(0))];
        f.loop((nextCell) => {
          advance();
          f.if(
            byte.eq(quote),
            () => {
              f.jumpIf(at.ne(start), stop);
              f.loop((inside) => (advance(), f.jumpIf(byte.ne(quote), inside)));
              const closing = f.let(at);
              advance();
              f.jumpIf(byte.eq(quote).or(at.ne(closing.add(1))), stop);
              put(start.add(1), closing);
            },
            () => put(at.eq(start).select(i32(0), start), at.eq(start).select(i32(0), at)),
          );
          const first = f.let(cell.loadI32());
          f.set(isFilled, isFilled.or(first.ne(cell.loadI32(4)).and(text.add(first).loadU8().gtU(32))));
          f.set(start, at.add(1));
          f.set(cell, cell.add(8));
          f.jumpIf(byte.eq(delimiter).and(cell.ne(rowEnd)), nextCell);
        });
        f.jumpIf(byte.eq(delimiter).or(cell.ne(rowEnd)).or(isFilled.isZero()).or(start.gtU(size)), stop);
        f.if(
          byte.eq(CR).and(start.ltU(size)).and(text.add(start).loadU8().eq(LF)),
          () => (advance(), f.set(start, at.add(1))),
        );
        f.store(state, start, NEXT_ROW);
        f.store(state, cell, NEXT_CELLS);
      });
    });
    return i32(0);
  },
);
