import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import { STEP_ROWS, type Work } from '../../core/work';
import { i32 } from '../../wasm/expressions';
import type { Query } from '../query';
import type { Rows } from '../rows/rows';
import { emitOrder, type SortField } from '../sort/order';

/** Fewer rows are sorted in less time than it takes to compile the test. */
const FEWEST_ROWS = 10_000;

/** Whether rows are found to be in order already, as they often are by an id or a time. It stops at the first that is not. */
export function* isPresorted(
  query: Query,
  { runs, count, layout: { stride } }: Rows,
  keys: readonly SortField[],
): Work<boolean> {
  if (count < (query.tuning.batchRows ?? FEWEST_ROWS)) return false;
  const program = new Program(query);
  const rises = program.define('rises', (emitter, from, to, before) => {
    const { f } = emitter;
    const previous = f.variable(before);
    f.for(from, to, stride, (row) => {
      const order = emitOrder(
        emitter,
        keys,
        (i) => loadField(f, row, keys[i].field),
        (i) => loadField(f, previous, keys[i].field),
      );
      f.if(order.lt(0), () => f.return(i32(0)));
      f.set(previous, row);
    });
    return i32(1);
  });
  try {
    let previous = runs[0].address;
    for (const { address, count } of runs) {
      for (let from = 0; from < count; from += STEP_ROWS) {
        const end = address + Math.min(count, from + STEP_ROWS) * stride;
        if (!rises(address + from * stride, end, previous)) return false;
        previous = end - stride;
        yield;
      }
    }
    return true;
  } finally {
    program.release();
  }
}
