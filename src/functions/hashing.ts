/** Hashes, digests and UUIDs. */
import type { Emitter } from '../codegen/emitter';
import { longHash } from '../codegen/hash';
import { asBytes, integer, type Bytes, type Compiled } from '../codegen/value';
import { formatValue, UUID_BIAS } from '../core/format';
import { BLOB, TIMESTAMPTZ, UBIGINT, UINTEGER, UUID, VARCHAR, type SqlType } from '../core/types';
import { i64 } from '../wasm/expressions';
import type { ScalarOverload } from './definition';
import type { DigestName } from './digests';
import { emitted, hosted, refuse, scalar, takes, TOTAL, type Rule } from './entries';
import { lazyModule } from './library';
import { emitHex } from './text/encoding-code';

const library = lazyModule(() => import('./digests'));

const digest = (
  name: DigestName,
  returns: SqlType,
  read: (emitter: Emitter, sum: Bytes) => Compiled,
): ScalarOverload[] =>
  [VARCHAR, BLOB].map((type) =>
    emitted(
      takes([type], returns),
      (emitter, [value]) => read(emitter, library.loaded().emitDigest(emitter, name, asBytes(value))),
      { total: true, library },
    ),
  );

const hexDigest = (name: DigestName): ScalarOverload[] =>
  digest(name, VARCHAR, (emitter, sum) => emitHex(emitter, sum, '0123456789abcdef'));

const md5Half = (offset: number): ScalarOverload[] =>
  digest('md5', UBIGINT, ({ f }, sum) => integer(UBIGINT, { low: f.let(sum.start.loadI64(offset)), high: i64(0) }));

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
  scalar('md5(value)', 'The MD5 digest of text or a blob, in hexadecimal.', hexDigest('md5')),
  scalar('md5_number_lower(value)', 'The last 8 bytes of the MD5 digest, as a number.', md5Half(8)),
  scalar('md5_number_upper(value)', 'The first 8 bytes of the MD5 digest, as a number.', md5Half(0)),
  scalar('sha1(value)', 'The SHA-1 digest of text or a blob, in hexadecimal.', hexDigest('sha1')),
  scalar('sha256(value)', 'The SHA-256 digest of text or a blob, in hexadecimal.', hexDigest('sha256')),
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
