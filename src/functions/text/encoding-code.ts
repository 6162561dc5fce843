/** The functions of `encoding.ts` that are compiled, and the shortcuts of others. */
import type { Emitter } from '../../codegen/emitter';
import { exceedsLong } from '../../codegen/exact';
import { asBytes, asI64, bytes, type Bytes, type Compiled } from '../../codegen/value';
import { VARCHAR } from '../../core/types';
import { encodeText } from '../../core/utf8';
import { i32, i64, type I32 } from '../../wasm/expressions';
import type { Shortcut } from '../definition';
import type { Emit } from '../entries';
import { checkedSize } from './length-limit';

const DIGITS = '0123456789ABCDEF';
const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const PERCENT = 0x25;

const tableOf = (emitter: Emitter, entry: (character: string) => number): I32 =>
  emitter.data(Uint8Array.from({ length: 256 }, (_, byte) => entry(String.fromCharCode(byte))));

const hexPair = (digits: I32, byte: I32): I32 =>
  digits.element(byte.shrU(4), 1).or(digits.element(byte.and(15), 1).shl(8));

/** Writes each byte as two of the sixteen `digits`. */
export function emitHex(emitter: Emitter, { start, length }: Bytes, digits: string): Compiled {
  const { f } = emitter;
  const size = checkedSize(emitter, 'hex', length.toI64U().shl(1));
  const [text, table] = [emitter.allocate(size), emitter.data(encodeText(digits))];
  f.for(0, length, 1, (i) => f.storeNarrow(text.add(i.shl(1)), hexPair(table, f.let(start.element(i, 1))), 2));
  return bytes(VARCHAR, text, size);
}

export const hexOfBytes: Emit = (emitter, [value]) => emitHex(emitter, asBytes(value), DIGITS);

/** Of an integer that is not negative. */
export const digitsIn =
  (radix: 2 | 16): Shortcut =>
  (emitter, [value], decline) => {
    const { f } = emitter;
    decline(
      asI64(value)
        .lt(0)
        .or(exceedsLong(value) ?? 0),
    );
    const end = f.let(emitter.allocate(i32(64)).add(64));
    const [at, rest, digits] = [f.variable(end), f.variable(asI64(value)), emitter.data(encodeText(DIGITS))];
    f.loop((top) => {
      f.set(at, at.sub(1));
      f.storeNarrow(at, digits.element(rest.remU(radix).toI32(), 1), 1);
      f.set(rest, rest.divU(radix));
      f.jumpIf(rest.ne(0), top);
    });
    return bytes(VARCHAR, f.let(at), f.let(end.sub(at)));
  };

export const base64: Emit = (emitter, [value]) => {
  const [{ f }, { start, length }] = [emitter, asBytes(value)];
  const size = checkedSize(emitter, 'base64', length.toI64U().add(2).divU(3).shl(2));
  const [text, digits] = [emitter.allocate(size), emitter.data(encodeText(BASE64))];
  f.for(0, length, 3, (from) => {
    const [left, to] = [f.let(length.sub(from)), f.let(text.add(from.divU(3).shl(2)))];
    const threeBytes = [0, 1, 2].map((i) => start.add(from).loadU8(i).mul(left.gtU(i)));
    const bits = f.let(threeBytes.reduce((all, byte) => all.shl(8).or(byte)));
    for (let i = 0; i < 4; i++)
      f.storeNarrow(to, left.geU(i).select(digits.element(bits.shrU(18 - 6 * i).and(63), 1), i32(0x3d)), 1, i);
  });
  return bytes(VARCHAR, text, size);
};

export const urlEncoded: Emit = (emitter, [value]) => {
  const [{ f }, { start, length }] = [emitter, asBytes(value)];
  const [plain, digits] = [tableOf(emitter, (mark) => Number(/[\w.~-]/.test(mark))), emitter.data(encodeText(DIGITS))];
  const size = f.variable(i64(0));
  f.for(0, length, 1, (at) => f.set(size, size.add(plain.element(start.element(at, 1), 1).select(i64(1), i64(3)))));
  const [text, written] = [emitter.allocate(checkedSize(emitter, 'url_encode', size)), f.variable(i32(0))];
  f.for(0, length, 1, (at) => {
    const byte = f.let(start.element(at, 1));
    const isPlain = f.let(plain.element(byte, 1));
    f.store(text.add(written), isPlain.select(byte, hexPair(digits, byte).shl(8).or(PERCENT)));
    f.set(written, written.add(isPlain.select(i32(1), i32(3))));
  });
  return bytes(VARCHAR, text, f.let(written));
};

/** Where every escape stands for ASCII. */
export const urlDecoded: Shortcut = (emitter, [value], decline) => {
  const [{ f }, { start, length }] = [emitter, asBytes(value)];
  const values = tableOf(emitter, (mark) => (/[\da-f]/i.test(mark) ? parseInt(mark, 16) : 0xff));
  const [text, written, at] = [emitter.allocate(length), f.variable(i32(0)), f.variable(i32(0))];
  f.while(at.ltU(length), () => {
    const byte = f.variable(start.element(at, 1));
    f.if(byte.eq(PERCENT), () => {
      const [high, low] = [1, 2].map((i) => values.element(start.add(at).loadU8(i), 1));
      f.set(byte, high.shl(4).or(low));
      f.set(at, at.add(2));
      decline(at.geU(length).or(byte.geU(0x80)));
    });
    f.storeNarrow(text.add(written), byte, 1);
    f.set(written, written.add(1));
    f.set(at, at.add(1));
  });
  return bytes(VARCHAR, text, f.let(written));
};
