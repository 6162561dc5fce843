import type { Heap } from '../../codegen/arena';
import { copyBytes } from '../../codegen/bytes';
import type { RowField, RowLayout } from '../../codegen/layout';
import { routine } from '../../codegen/routine';
import type { Runtime } from '../../codegen/runtime';
import { i32 } from '../../wasm/expressions';
import { countOf, type Rows, type Run } from './rows';

// These walk one text field of some rows: `field` is its address in the first row, and `size` the rows' bytes.

const measureText = routine('measureText', ['i32', 'i32', 'i32'], 'f64', (f, field, size, stride) => {
  const total = f.variable(i32(0).toI64());
  f.for(0, size, stride, (at) => f.set(total, total.add(field.add(at).loadI32(4).toI64U())));
  return total.toF64();
});

const gatherText = routine('gatherText', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, field, size, stride, target) => {
  const cursor = f.variable(target);
  f.for(0, size, stride, (at) => {
    const length = f.let(field.add(at).loadI32(4));
    copyBytes(f, cursor, field.add(at).loadI32(), length);
    f.set(cursor, cursor.add(length));
  });
  return cursor.sub(target);
});

const pointAtText = routine('pointAtText', ['i32', 'i32', 'i32', 'i32'], 'i32', (f, field, size, stride, text) => {
  const cursor = f.variable(text);
  f.for(0, size, stride, (at) => {
    f.store(field.add(at), cursor);
    f.set(cursor, cursor.add(field.add(at).loadI32(4)));
  });
  return cursor.sub(text);
});

const textFields = (layout: RowLayout): RowField[] => layout.fields.filter(({ form }) => form === 'bytes');

/** The text of some fields, field by field and then row by row, as a view that is good until the next allocation. */
export function textOf(
  runtime: Runtime,
  runs: readonly Run[],
  stride: number,
  fields: readonly RowField[],
): Uint8Array {
  const { memory } = runtime;
  const walks = fields.flatMap(({ offset }) =>
    runs.map(({ address, count }) => [address + offset, count * stride, stride]),
  );
  const length = walks.reduce((sum, walk) => sum + runtime.routine(measureText)(...walk), 0);
  const start = memory.allocate(length);
  walks.reduce((target, walk) => target + (runtime.routine(gatherText)(...walk, target) >>> 0), start);
  memory.free(start);
  return memory.bytes.subarray(start, start + length);
}

/** Runs as bytes that mean the same in any memory: all their rows, and then the text. */
export interface Packed {
  readonly runs: readonly Pick<Run, 'count' | 'sequence'>[];
  readonly bytes: Uint8Array<ArrayBuffer>;
}

export function packRuns(
  runtime: Runtime,
  layout: RowLayout,
  runs: readonly Run[],
  allocate = (byteCount: number): Packed['bytes'] => new Uint8Array(byteCount),
): Packed {
  const text = textOf(runtime, runs, layout.stride, textFields(layout));
  const bytes = allocate(countOf(runs) * layout.stride + text.length);
  let at = 0;
  for (const { address, count } of runs) {
    bytes.set(runtime.memory.bytes.subarray(address, address + count * layout.stride), at);
    at += count * layout.stride;
  }
  bytes.set(text, at);
  return { runs: runs.map(({ count, sequence }) => ({ count, sequence })), bytes };
}

/** Adds packed runs to some rows, with their text in `heap`. */
export function unpackRuns(runtime: Runtime, rows: Rows, heap: Heap, { runs, bytes }: Packed): void {
  const { stride } = rows.layout;
  const size = countOf(runs) * stride;
  const address = rows.addRuns(runs);
  let text = heap.allocate(bytes.length - size);
  runtime.memory.bytes.set(bytes.subarray(0, size), address);
  runtime.memory.bytes.set(bytes.subarray(size), text);
  for (const { offset } of textFields(rows.layout))
    text += runtime.routine(pointAtText)(address + offset, size, stride, text) >>> 0;
}
