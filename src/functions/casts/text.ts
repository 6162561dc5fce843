/** Casts to and from text and blobs. */
import { routine } from '../../codegen/routine';
import { asI64, bytes } from '../../codegen/value';
import { formatHex, formatValue, UUID_BIAS, uuidDigits } from '../../core/format';
import { isNested } from '../../core/nested';
import { parserOf } from '../../core/parse';
import { VARCHAR, type SqlType } from '../../core/types';
import { layoutOf, type Value } from '../../core/values';
import { i32, i64 } from '../../wasm/expressions';
import type { Conversion } from './conversion';
import { parseNested } from './nested';

const LONGEST_INTEGER = 20;

/** Writes an integer so that it ends just before `end`, and gives its start. */
const writeInteger = routine('writeInteger', ['i64', 'i32'], 'i32', (f, value, end) => {
  const rest = f.variable(value.lt(0).select(i64(0).sub(value), value));
  const at = f.variable(end);
  f.loop((top) => {
    f.set(at, at.sub(1));
    f.storeNarrow(at, rest.remU(10).toI32().add(0x30), 1);
    f.set(rest, rest.divU(10));
    f.jumpIf(rest.ne(0), top);
  });
  f.if(value.lt(0), () => {
    f.set(at, at.sub(1));
    f.storeNarrow(at, i32(0x2d), 1);
  });
  return at;
});

const integerToText: Conversion = {
  total: true,
  emit(emitter, value) {
    const end = emitter.f.let(emitter.allocate(i32(LONGEST_INTEGER)).add(LONGEST_INTEGER));
    const start = emitter.call(writeInteger, asI64(value), end);
    return { value: bytes(VARCHAR, start, end.sub(start)) };
  },
};

/** Takes an even number of valid digits. */
export const bytesOfHex = (digits: string): Uint8Array =>
  Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));

export function textConversion(from: SqlType, to: SqlType): Conversion | undefined {
  if (from.kind === 'varchar' && isNested(to)) return { prepare: () => (text: string) => parseNested(text, to) };
  if (from.kind === 'varchar') return { prepare: ({ timeZone }) => parserOf(to, timeZone) };
  if (to.kind === 'varchar') {
    if (from.kind === 'integer' && layoutOf(from) !== 'i128') return integerToText;
    return { total: true, prepare: (session) => (value: Value) => formatValue(value, from, session.timeZone) };
  }
  if (from.kind === 'uuid' && to.kind === 'blob')
    return { total: true, prepare: () => (uuid: bigint) => bytesOfHex(uuidDigits(uuid)) };
  if (from.kind === 'blob' && to.kind === 'uuid')
    return {
      prepare: () => (blob: Uint8Array) =>
        blob.length === 16 ? BigInt(`0x${formatHex(blob)}`) - UUID_BIAS : undefined,
    };
  return undefined;
}
