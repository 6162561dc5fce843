import { asBytes, bytes } from '../../codegen/value';
import { LochanError } from '../../core/errors';
import { showValue } from '../../core/format';
import { bytesOfUnits } from '../../core/parse';
import { BIGINT, BLOB, HUGEINT, INTEGER, UBIGINT, VARCHAR, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import { bytesOfHex } from '../casts/text';
import type { ScalarOverload, Signature } from '../definition';
import { emitted, hosted, refuse, scalar, takes, takesUpTo, TOTAL } from '../entries';
import { base64, digitsIn, hexOfBytes, urlDecoded, urlEncoded } from './encoding-code';

const undecodable = (value: Value, type: SqlType, form: string): LochanError =>
  new LochanError('conversion', `Could not decode ${showValue(value, type)}: it is not ${form}.`);

const strictDecoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

function decodeStrictly(blob: Uint8Array): string {
  try {
    return strictDecoder.decode(blob);
  } catch {
    throw undecodable(blob, BLOB, 'UTF-8');
  }
}

/** A negative integer is written in two's complement. */
const inRadix = (radix: 2 | 16, ofBytes: (signature: Signature) => ScalarOverload): ScalarOverload[] => [
  ...[VARCHAR, BLOB].map((type) => ofBytes(takes([type], VARCHAR))),
  ...[BIGINT, UBIGINT, HUGEINT].map((type) =>
    hosted(takes([type], VARCHAR), (n: bigint) => BigInt.asUintN(type.bits, n).toString(radix).toUpperCase(), {
      total: true,
      shortcut: () => digitsIn(radix),
    }),
  ),
];

const writeBits = (blob: Uint8Array): string =>
  blob.reduce((text, byte) => text + byte.toString(2).padStart(8, '0'), '');

const decoding = (
  form: string,
  isValid: (text: string) => boolean,
  decode: (text: string) => Uint8Array,
): ScalarOverload =>
  hosted(takes([VARCHAR], BLOB), (text: string) => {
    if (!isValid(text)) throw undecodable(text, VARCHAR, form);
    return decode(text);
  });

const wholeGroups = (digits: string, size: number): string =>
  digits.padStart(Math.ceil(digits.length / size) * size, '0');

const bytesOfBits = (digits: string): Uint8Array =>
  Uint8Array.from(wholeGroups(digits, 8).match(/.{8}/g) ?? [], (byte) => parseInt(byte, 2));

function toBase(value: bigint, radix: number, length = 0): string {
  if (value < 0n || radix < 2 || radix > 36 || length < 0 || length > 64)
    refuse('to_base needs a number that is not negative, a base from 2 to 36 and a length from 0 to 64.');
  return value.toString(radix).toUpperCase().padStart(length, '0');
}

const decodeUrl = (text: string): string =>
  text.replace(/(%[\da-f]{2})+/gi, (run) => decodeStrictly(bytesOfHex(run.replaceAll('%', ''))));

export const encodingFunctions = [
  scalar('encode(text)', 'The UTF-8 of the text, as a blob.', [
    emitted(takes([VARCHAR], BLOB), (_, [text]) => bytes(BLOB, asBytes(text).start, asBytes(text).length), TOTAL),
  ]),
  scalar('decode(blob)', 'The text that a blob holds as UTF-8.', [hosted(takes([BLOB], VARCHAR), decodeStrictly)]),
  scalar(
    'hex(value)',
    'An integer, text or blob in hexadecimal.',
    inRadix(16, (signature) => emitted(signature, hexOfBytes, TOTAL)),
    { aliases: ['to_hex'] },
  ),
  scalar(
    'unhex(text)',
    'The blob that hexadecimal digits stand for.',
    [
      decoding(
        'hexadecimal',
        (text) => !/[^\da-f]/i.test(text),
        (text) => bytesOfHex(wholeGroups(text, 2)),
      ),
    ],
    { aliases: ['from_hex'] },
  ),
  scalar(
    'bin(value)',
    'An integer, text or blob in binary.',
    inRadix(2, (signature) => hosted(signature, writeBits, { total: true, rawTexts: 1 })),
    { aliases: ['to_binary'] },
  ),
  scalar(
    'unbin(text)',
    'The blob that binary digits stand for.',
    [decoding('binary', (text) => !/[^01]/.test(text), bytesOfBits)],
    { aliases: ['from_binary'] },
  ),
  scalar('to_base(number, base[, length])', 'An integer in a base from 2 to 36, padded with zeros.', [
    hosted(takesUpTo(2, [BIGINT, INTEGER, INTEGER], VARCHAR), toBase),
  ]),
  scalar('base64(blob)', 'A blob in Base64.', [emitted(takes([BLOB], VARCHAR), base64, TOTAL)], {
    aliases: ['to_base64'],
  }),
  scalar('from_base64(text)', 'The blob that Base64 stands for.', [
    decoding(
      'Base64',
      (text) => text.length % 4 === 0 && /^[a-z\d+/]*={0,2}$/i.test(text),
      (text) => bytesOfUnits(atob(text)),
    ),
  ]),
  scalar('url_encode(text)', 'Text made safe for a part of a URL.', [
    emitted(takes([VARCHAR], VARCHAR), urlEncoded, TOTAL),
  ]),
  scalar('url_decode(text)', 'The inverse of `url_encode`.', [
    hosted(takes([VARCHAR], VARCHAR), decodeUrl, { shortcut: () => urlDecoded }),
  ]),
];
