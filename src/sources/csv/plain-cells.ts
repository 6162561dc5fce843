/**
 * Routines for the spellings that nearly all cells have. Each takes a column's rows from `from` up to `to`, and gives
 * the first that it leaves to the parser of every spelling, or `to`.
 */
import { copyBytes } from '../../codegen/bytes';
import { routine, type Routine } from '../../codegen/routine';
import { plainDate, plainDouble, plainInteger, plainTimestamp } from '../../functions/casts/spellings';
import type { Decline } from '../../functions/definition';
import { i32, type F64, type I32, type I64 } from '../../wasm/expressions';
import type { FunctionBuilder } from '../../wasm/function';

function cellRoutine(
  name: string,
  parse: (f: FunctionBuilder, start: I32, length: I32, decline: Decline) => I32 | I64 | F64,
): Routine {
  return routine(
    name,
    ['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
    'i32',
    (f, from, to, cells, stride, text, values, blanks) => {
      f.for(from, to, 1, (row, next) => {
        const cell = f.let(cells.add(row.mul(stride)));
        const length = f.let(cell.loadI32(4).sub(cell.loadI32()));
        f.if(length.isZero(), () => (f.storeNarrow(blanks.add(row), i32(1), 1), f.jump(next)));
        const value = parse(f, f.let(text.add(cell.loadI32())), length, (condition) =>
          f.rarely(condition, () => f.return(row)),
        );
        f.store(values.add(row.shl(value.type === 'i32' ? 2 : 3)), value);
      });
      return to;
    },
  );
}

export const plainIntegers = cellRoutine('plainIntegers', plainInteger);
export const plainDoubles = cellRoutine('plainDoubles', plainDouble);
export const plainDates = cellRoutine('plainDates', plainDate);
export const plainTimestamps = cellRoutine('plainTimestamps', plainTimestamp);

/** Lays a column's text end to end at `target`, with its offsets. Only a cell with nothing in it, not even quotes, is NULL. */
export const copyText = routine(
  'copyText',
  ['i32', 'i32', 'i32', 'i32', 'i32', 'i32', 'i32'],
  'i32',
  (f, count, cells, stride, text, offsets, nulls, target) => {
    const size = f.variable(i32(0));
    f.store(offsets, size);
    f.for(0, count, 1, (row) => {
      const cell = f.let(cells.add(row.mul(stride)));
      const length = f.let(cell.loadI32(4).sub(cell.loadI32()));
      copyBytes(f, target.add(size), text.add(cell.loadI32()), length);
      f.set(size, size.add(length));
      f.store(offsets.add(row.shl(2)), size, 4);
      f.storeNarrow(nulls.add(row), cell.loadI32(4).isZero(), 1);
    });
    return size;
  },
);
