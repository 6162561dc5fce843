import { Precision, Type, type Data, type Float, type Int } from 'apache-arrow';
import { LochanError, present } from './errors';
import { childrenOf, listType, mapType, structType } from './nested';
import { BIGINT, BLOB, BOOLEAN, DOUBLE, FLOAT, INTEGER, VARCHAR } from './types';
import type { Vector } from './vector';

function unpackBits(bitmap: Uint8Array, offset: number, into: Uint8Array | Int32Array, flip: 0 | 1): void {
  for (let row = 0, bit = offset; row < into.length; row++, bit++) {
    into[row] = ((bitmap[bit >> 3] >> (bit & 7)) & 1) ^ flip;
  }
}

function nullsOf(data: Data): Uint8Array | undefined {
  if (data.nullCount === 0) return undefined;
  const nulls = new Uint8Array(data.length);
  unpackBits(data.nullBitmap, data.offset, nulls, 1);
  return nulls;
}

/** One chunk of an Arrow column. The vector shares its buffers where the layouts agree. */
export function vectorFromArrow(data: Data): Vector {
  const { length } = data;
  const base = { length, nulls: nullsOf(data) };
  switch (data.typeId) {
    case Type.Bool: {
      const values = new Int32Array(length);
      unpackBits(data.values, data.offset, values, 0);
      return { ...base, type: BOOLEAN, layout: 'i32', values };
    }
    case Type.Int: {
      const { bitWidth, isSigned } = data.type as Int;
      const values = data.values.subarray(0, length);
      if (isSigned && bitWidth === 32) return { ...base, type: INTEGER, layout: 'i32', values };
      if (isSigned && bitWidth === 64) return { ...base, type: BIGINT, layout: 'i64', values };
      break;
    }
    case Type.Float: {
      const { precision } = data.type as Float;
      const values = data.values.subarray(0, length);
      if (precision === Precision.DOUBLE) return { ...base, type: DOUBLE, layout: 'f64', values };
      if (precision === Precision.SINGLE)
        return { ...base, type: FLOAT, layout: 'f64', values: new Float64Array(values) };
      break;
    }
    case Type.Utf8:
    case Type.Binary: {
      const offsets = length === 0 ? new Int32Array(1) : data.valueOffsets.subarray(0, length + 1);
      return {
        ...base,
        type: data.typeId === Type.Utf8 ? VARCHAR : BLOB,
        layout: 'bytes',
        offsets,
        bytes: data.values,
      };
    }
    case Type.FixedSizeBinary: {
      const offsets = new Int32Array(length + 1);
      for (let row = 0; row <= length; row++) offsets[row] = row * data.stride;
      return { ...base, type: BLOB, layout: 'bytes', offsets, bytes: data.values };
    }
    case Type.Struct: {
      const children = data.children.map((child) => vectorFromArrow(child));
      const fields = children.map(({ type }, i) => ({ name: data.type.children[i].name, type }));
      return { ...base, type: structType(fields), layout: 'struct', children };
    }
    case Type.List:
    case Type.FixedSizeList:
    case Type.Map: {
      const child = vectorFromArrow(data.children[0]);
      const offsets =
        length === 0 || data.typeId === Type.FixedSizeList
          ? new Int32Array(length + 1).map((_, row) => row * data.stride)
          : data.valueOffsets.subarray(0, length + 1);
      const [key, value] = childrenOf(child.type);
      const type = data.typeId === Type.Map ? mapType(key.type, value.type) : listType(child.type);
      return { ...base, type, layout: 'list', offsets, child };
    }
    case Type.Dictionary: {
      const chunks = present(data.dictionary, 'a dictionary').data;
      const entries = vectorFromArrow(chunks[0]);
      if (chunks.length > 1 || entries.layout !== 'bytes' || entries.nulls || !(data.values instanceof Int32Array))
        break;
      // What lies under a NULL may be any number, and there may be no entry at all.
      if (entries.length === 0) return { ...entries, ...base, offsets: new Int32Array(length + 1) };
      const codes = data.values.subarray(0, length);
      const { nulls } = base;
      return { ...entries, ...base, codes: nulls ? codes.map((code, row) => (nulls[row] ? 0 : code)) : codes };
    }
  }
  throw new LochanError('unsupported', `Arrow columns of the type ${data.type} are not supported.`);
}
