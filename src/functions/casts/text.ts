/** Casts to and from text and blobs. */
import { asI64 } from '../../codegen/value';
import { formatHex, formatValue, UUID_BIAS, uuidDigits } from '../../core/format';
import { isNested } from '../../core/nested';
import { parserOf } from '../../core/parse';
import type { SqlType } from '../../core/types';
import { layoutOf, type Value } from '../../core/values';
import { i32 } from '../../wasm/expressions';
import type { Conversion } from './conversion';
import { parseNested } from './nested';
import { readingShortcut } from './reading';
import { decimalText, writingShortcut } from './writing';

const integerToText: Conversion = {
  total: true,
  emit: (emitter, value) => ({ value: decimalText(emitter, asI64(value), i32(0)) }),
};

/** Takes an even number of valid digits. */
export const bytesOfHex = (digits: string): Uint8Array =>
  Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));

export function textConversion(from: SqlType, to: SqlType): Conversion | undefined {
  if (from.kind === 'varchar' && isNested(to)) return { prepare: () => (text: string) => parseNested(text, to) };
  if (from.kind === 'varchar') return { prepare: ({ timeZone }) => parserOf(to, timeZone), shortcut: readingShortcut };
  if (to.kind === 'varchar') {
    if (from.kind === 'integer' && layoutOf(from) !== 'i128') return integerToText;
    return {
      total: true,
      prepare: (session) => (value: Value) => formatValue(value, from, session.timeZone),
      shortcut: writingShortcut,
    };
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
