import type { RowField, RowLayout } from '../../codegen/layout';
import type { Runtime } from '../../codegen/runtime';
import { formSizes } from '../../codegen/layout';
import { isNested } from '../../core/nested';
import { layoutOf } from '../../core/values';
import type { Batch, Vector } from '../../core/vector';
import { gatherField } from './nested-vectors';
import { textOf } from './packing';
import type { Run } from './rows';

/** Copies `from` 32-bit words of each row, and extends their sign to `to` words. */
function copyWords(
  words: Int32Array,
  runs: readonly Run[],
  stride: number,
  offset: number,
  from: number,
  to: number,
  target: Int32Array<ArrayBuffer>,
): Int32Array<ArrayBuffer> {
  let out = 0;
  for (const { address, count } of runs) {
    for (let at = (address + offset) / 4, row = 0; row < count; row++, at += stride / 4) {
      for (let i = 0; i < from; i++) target[out++] = words[at + i];
      for (let i = from; i < to; i++) target[out++] = words[at + from - 1] >> 31;
    }
  }
  return target;
}

function nullsOf(
  bytes: Uint8Array,
  runs: readonly Run[],
  stride: number,
  presentAt: number,
  length: number,
): Uint8Array | undefined {
  const nulls = new Uint8Array(length);
  let out = 0;
  for (const { address, count } of runs) {
    for (let at = address + presentAt, row = 0; row < count; row++, at += stride) nulls[out++] = bytes[at] ^ 1;
  }
  return nulls.includes(1) ? nulls : undefined;
}

function vectorOfField(
  runtime: Runtime,
  runs: readonly Run[],
  stride: number,
  field: RowField,
  length: number,
): Vector {
  const { type } = field.facts;
  const { memory } = runtime;
  if (isNested(type)) {
    const rows = new Uint32Array(length);
    let out = 0;
    for (const { address, count } of runs) for (let row = 0; row < count; row++) rows[out++] = address + row * stride;
    return gatherField(memory, rows, field, false);
  }
  const words = new Int32Array(memory.wasm.buffer);
  const nulls =
    field.presentAt === undefined ? undefined : nullsOf(memory.bytes, runs, stride, field.presentAt, length);
  const base = { type, length, nulls };
  const layout = layoutOf(type);
  if (layout === 'bytes') {
    const offsets = new Int32Array(length + 1);
    copyWords(words, runs, stride, field.offset + 4, 1, 1, offsets.subarray(1));
    for (let row = 0; row < length; row++) offsets[row + 1] += offsets[row];
    return { ...base, layout, offsets, bytes: textOf(runtime, runs, stride, [field]).slice() };
  }
  const [from, to] = [formSizes[field.form] / 4, formSizes[layout] / 4];
  const values = copyWords(words, runs, stride, field.offset, from, to, new Int32Array(length * to));
  if (layout === 'i32') return { ...base, layout, values };
  return layout === 'f64'
    ? { ...base, layout, values: new Float64Array(values.buffer) }
    : { ...base, layout, values: new BigInt64Array(values.buffer) };
}

/** Turns rows into columns outside the executor's memory. */
export function batchOf(runtime: Runtime, { fields, stride }: RowLayout, runs: readonly Run[]): Batch {
  const rowCount = runs.reduce((count, run) => count + run.count, 0);
  return { rowCount, vectors: fields.map((field) => vectorOfField(runtime, runs, stride, field, rowCount)) };
}
