/** Turns packed values into nested vectors, one node of their type at a time. */
import { COUNT_SIZE, formSizes, packedLayout, type RowField } from '../../codegen/layout';
import type { Memory } from '../../codegen/memory';
import { layoutOf } from '../../core/values';
import type { Vector } from '../../core/vector';

/** Stands for the row of a NULL struct, whose fields are NULL too. No row has this address. */
const NO_ROW = 0;
/** Up to this length, a loop beats the fixed cost of a typed array's own copy. */
const SHORT_TEXT = 48;

/** One field of the rows at some addresses. They are `packed` where they lie within nested values. */
export function gatherField(memory: Memory, rows: Uint32Array, field: RowField, packed: boolean): Vector {
  const { bytes, view } = memory;
  const { facts, form, offset, presentAt } = field;
  const { type } = facts;
  const { length } = rows;
  const nulls = new Uint8Array(length);
  if (presentAt !== undefined)
    for (let i = 0; i < length; i++) nulls[i] = rows[i] === NO_ROW ? 1 : bytes[rows[i] + presentAt] ^ 1;
  const base = { type, length, nulls: nulls.includes(1) ? nulls : undefined };

  const layout = layoutOf(type);
  if (layout !== 'bytes') {
    // A small decimal is held in fewer words than its vector has.
    const [held, width] = [formSizes[form] / 4, formSizes[layout] / 4];
    const words = new Int32Array(length * width);
    for (let i = 0; i < length; i++) {
      if (nulls[i]) continue;
      for (let j = 0, at = i * width; j < width; j++, at++)
        words[at] = j < held ? view.getInt32(rows[i] + offset + 4 * j, true) : words[at - 1] >> 31;
    }
    if (layout === 'i32') return { ...base, layout, values: words };
    if (layout === 'f64') return { ...base, layout, values: new Float64Array(words.buffer) };
    return { ...base, layout, values: new BigInt64Array(words.buffer) };
  }

  const starts = new Uint32Array(length);
  for (let i = 0; i < length; i++)
    if (!nulls[i]) starts[i] = view.getUint32(rows[i] + offset, true) + (packed ? rows[i] : 0);
  const { fields, stride } = packedLayout(type);
  if (type.kind === 'struct')
    return { ...base, layout: 'struct', children: fields.map((child) => gatherField(memory, starts, child, true)) };

  const isList = fields.length > 0;
  const offsets = new Int32Array(length + 1);
  for (let i = 0; i < length; i++)
    offsets[i + 1] = offsets[i] + (nulls[i] ? 0 : view.getUint32(isList ? starts[i] : rows[i] + offset + 4, true));
  if (isList) {
    const elements = new Uint32Array(offsets[length]);
    for (let i = 0; i < length; i++)
      for (let at = offsets[i], row = starts[i] + COUNT_SIZE; at < offsets[i + 1]; at++, row += stride)
        elements[at] = row;
    return { ...base, layout: 'list', offsets, child: gatherField(memory, elements, fields[0], true) };
  }
  const text = new Uint8Array(offsets[length]);
  for (let i = 0; i < length; i++) {
    const size = offsets[i + 1] - offsets[i];
    if (size > SHORT_TEXT) text.set(bytes.subarray(starts[i], starts[i] + size), offsets[i]);
    else for (let j = 0; j < size; j++) text[offsets[i] + j] = bytes[starts[i] + j];
  }
  return { ...base, layout: 'bytes', offsets, bytes: text };
}
