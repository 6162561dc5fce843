/** Spreads a leaf's values over its slots, with NULLs between them, and without decoding them. */
import { layoutOf } from '../../core/values';
import { encodeDoubles, encodeIntegers } from '../numbers';
import { align, encodingPad, layOutCodes, layOutMask, type ColumnRows } from '../parts';
import type { Encoding, Stripe } from '../stripe';

type Rows = Required<ColumnRows>;
type Spread = Pick<Stripe, 'encoding' | 'bytes'>;

/** Each value is `stride` items. */
function scatter(items: Uint8Array | Uint16Array | Int32Array, stride: number, { rowCount, nulls }: Rows): Int32Array {
  const spread = new Int32Array(rowCount * stride);
  for (let row = 0, from = 0; row < rowCount; row++) {
    if (!nulls[row]) for (let i = 0; i < stride; i++) spread[row * stride + i] = items[from++];
  }
  return spread;
}

function spreadCodes(
  { bytes, valueCount }: Stripe,
  encoding: Extract<Encoding, { codeCount: number }>,
  rows: Rows,
): Spread {
  const Codes = { 1: Uint8Array, 2: Uint16Array, 4: Int32Array }[encoding.width];
  const codes = scatter(new Codes(bytes.buffer as ArrayBuffer, bytes.byteOffset, valueCount), 1, rows);
  const entries = bytes.subarray(encoding.kind === 'dictionary' ? encoding.offsetsAt : bytes.length);
  const { coded, bytes: spread, end } = layOutCodes(codes, encoding.codeCount, rows, entries.length);
  spread.set(entries, end);
  if (encoding.kind === 'packed') return { encoding: { ...encoding, ...coded }, bytes: spread };
  const bytesAt = end + encoding.bytesAt - encoding.offsetsAt;
  return { encoding: { ...encoding, ...coded, offsetsAt: end, bytesAt }, bytes: spread };
}

function spreadText({ bytes, valueCount }: Stripe, encoding: Extract<Encoding, { kind: 'text' }>, rows: Rows): Spread {
  const { rowCount, nulls } = rows;
  const from = new Int32Array(bytes.buffer, bytes.byteOffset + encoding.offsetsAt, valueCount + 1);
  const bytesAt = align(4 * (rowCount + 1));
  const { bytes: spread, nullsAt } = layOutMask(bytesAt + from[valueCount], rows);
  const offsets = new Int32Array(spread.buffer, 0, rowCount + 1);
  for (let row = 0, seen = 0; row < rowCount; row++) offsets[row + 1] = from[(seen += 1 - nulls[row])];
  spread.set(bytes.subarray(encoding.bytesAt, encoding.bytesAt + from[valueCount]), bytesAt);
  return { encoding: { kind: 'text', offsetsAt: 0, bytesAt, nullsAt }, bytes: spread };
}

function spreadPlain({ type, bytes, valueCount }: Stripe, width: 8 | 16, rows: Rows): Spread {
  const stride = width / 4;
  const words = scatter(new Int32Array(bytes.buffer, bytes.byteOffset, valueCount * stride), stride, rows);
  const [pad, arrays] = [encodingPad(), [new Uint8Array(words.buffer)]];
  return layoutOf(type) === 'f64' ? encodeDoubles(pad, rows, arrays) : encodeIntegers(pad, type, rows, arrays, width);
}

/** `values` has no NULL, and one value for each row that is not NULL. */
export function spread(values: Stripe, rows: Rows): Stripe {
  const { type, encoding: before } = values;
  if (rows.nullCount === 0 || before.kind === 'nested') return values;
  const { encoding, bytes } =
    before.kind === 'plain'
      ? spreadPlain(values, before.width, rows)
      : before.kind === 'text'
        ? spreadText(values, before, rows)
        : spreadCodes(values, before, rows);
  return { type, valueCount: rows.rowCount, nullCount: rows.nullCount, encoding, bytes };
}
