/** Hashes, digests and UUIDs. */
import type { Emitter } from '../codegen/emitter';
import { longHash } from '../codegen/hash';
import { asBytes, bytes, integer, type Compiled } from '../codegen/value';
import { formatHex, formatValue, UUID_BIAS } from '../core/format';
import { TIMESTAMPTZ, UBIGINT, UINTEGER, UUID, VARCHAR, type SqlType } from '../core/types';
import { encodeText } from '../core/utf8';
import { i32, i64, type I32 } from '../wasm/expressions';
import type { ScalarOverload } from './definition';
import { emitted, hosted, prepared, refuse, scalar, takes, TOTAL, type Rule } from './entries';
import { lazyModule } from './library';
import { ofBytes } from './text/encoding';

const library = lazyModule(() => import('./digests'));

const digest = (name: 'sha1' | 'sha256'): ScalarOverload[] =>
  ofBytes((type, bytesOf) =>
    prepared(takes([type], VARCHAR), () => (value) => formatHex(library.loaded()[name](bytesOf(value))), {
      total: true,
      library,
    }),
  );

const md5 = (returns: SqlType, read: (emitter: Emitter, sum: I32) => Compiled): ScalarOverload[] =>
  ofBytes((type) =>
    emitted(
      takes([type], returns),
      (emitter, [value]) => read(emitter, library.loaded().emitMd5(emitter, asBytes(value))),
      {
        total: true,
        library,
      },
    ),
  );

function hexOfSum(emitter: Emitter, sum: I32): Compiled {
  const { f } = emitter;
  const [text, digits] = [emitter.allocate(i32(32)), emitter.data(encodeText('0123456789abcdef'))];
  f.for(0, i32(16), 1, (i) => {
    const byte = f.let(sum.element(i, 1));
    f.storeNarrow(text.add(i.shl(1)), digits.element(byte.shrU(4), 1).or(digits.element(byte.and(15), 1).shl(8)), 2);
  });
  return bytes(VARCHAR, text, i32(32));
}

const md5Half = (offset: number): ScalarOverload[] =>
  md5(UBIGINT, ({ f }, sum) => integer(UBIGINT, { low: f.let(sum.loadI64(offset)), high: i64(0) }));

const anyValues: Rule = (args) =>
  args.length > 0
    ? takes(
        args.map(({ type }) => type),
        UBIGINT,
      )
    : undefined;

// A UUID's version is in the 4 bits from bit 76, and the 2 bits from bit 62 are always 10. In version 7, the
// bits from 80 are the milliseconds since 1970.
const [VERSION_AT, VARIANT_AT, TIME_AT] = [76n, 62n, 80n];

function newUuid(version: 4 | 7): bigint {
  const [high, low] = crypto.getRandomValues(new BigUint64Array(2));
  const random = (high << 64n) | low;
  const bits = version === 4 ? random : (BigInt(Date.now()) << TIME_AT) | (random >> (128n - TIME_AT));
  const marks = (BigInt(version) << VERSION_AT) | (2n << VARIANT_AT);
  return ((bits & ~((15n << VERSION_AT) | (3n << VARIANT_AT))) | marks) - UUID_BIAS;
}

const versionOf = (uuid: bigint): bigint => (uuid >> VERSION_AT) & 15n;

function timeOf(uuid: bigint): bigint {
  if (versionOf(uuid) !== 7n) refuse(`${formatValue(uuid, UUID)} holds no time: it is not a UUID of version 7.`);
  return ((uuid + UUID_BIAS) >> TIME_AT) * 1000n;
}

export const hashingFunctions = [
  scalar('hash(value, …)', 'A fast 64-bit hash of any values, which may change between releases.', [
    emitted(anyValues, (emitter, args) => integer(UBIGINT, { low: longHash(emitter, args), high: i64(0) }), {
      total: true,
      takesNulls: true,
    }),
  ]),
  scalar('md5(value)', 'The MD5 digest of text or a blob, in hexadecimal.', md5(VARCHAR, hexOfSum)),
  scalar('md5_number_lower(value)', 'The last 8 bytes of the MD5 digest, as a number.', md5Half(8)),
  scalar('md5_number_upper(value)', 'The first 8 bytes of the MD5 digest, as a number.', md5Half(0)),
  scalar('sha1(value)', 'The SHA-1 digest of text or a blob, in hexadecimal.', digest('sha1')),
  scalar('sha256(value)', 'The SHA-256 digest of text or a blob, in hexadecimal.', digest('sha256')),
  scalar('uuid()', 'A random UUID.', [hosted(takes([], UUID), () => newUuid(4), TOTAL)], {
    changes: 'row',
    aliases: ['uuidv4', 'gen_random_uuid'],
  }),
  scalar('uuidv7()', 'A random UUID that starts with the time.', [hosted(takes([], UUID), () => newUuid(7), TOTAL)], {
    changes: 'row',
  }),
  scalar('uuid_extract_version(uuid)', 'The version of a UUID.', [hosted(takes([UUID], UINTEGER), versionOf, TOTAL)]),
  scalar('uuid_extract_timestamp(uuid)', 'When a UUID of version 7 was made.', [
    hosted(takes([UUID], TIMESTAMPTZ), timeOf),
  ]),
];
