/** Text as values, as DuckDB casts VARCHAR. A parser gives nothing for text that is not a value of its type. */
import { present } from './errors';
import { rangeOfType } from './facts';
import { UUID_BIAS } from './format';
import { parseInterval } from './parse-interval';
import { parseDate, parseTime, parseTimestamp } from './parse-time';
import { MAX_PRECISION, type DecimalType, type IntegerType, type SqlType } from './types';
import { fromInteger, type Value } from './values';
import { requireZone } from './zones';

export type Parser = (text: string) => Value | undefined;

const booleans = new Map([
  ...['true', 't', 'yes', 'y', '1'].map((word) => [word, true] as const),
  ...['false', 'f', 'no', 'n', '0'].map((word) => [word, false] as const),
]);

const NUMBER = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i;

/** Without the space around it, and without underscores between its digits. */
const bareNumber = (text: string): string => (text.includes('_') ? text.replace(/(?<=\d)_(?=\d)/g, '') : text).trim();

/** A number times 10^`scale`, with a half rounded away from zero. */
function parseScaled(text: string, scale: number): bigint | undefined {
  const match = NUMBER.exec(bareNumber(text));
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent = 0] = match;
  const digits = (whole + fraction).replace(/^0+/, '');
  const kept = digits.length - fraction.length + Number(exponent) + scale;
  if (digits === '' || kept < 0) return 0n;
  if (kept > MAX_PRECISION + 1) return undefined;
  const size = BigInt(digits.slice(0, kept).padEnd(kept, '0')) + (digits[kept] >= '5' ? 1n : 0n);
  return sign === '-' ? -size : size;
}

function parseInteger(text: string): bigint | undefined {
  if (/^-?\d{1,18}$/.test(text)) return BigInt(text);
  const isRadix = /^\s*0(x[\da-f](_?[\da-f]){0,31}|b[01](_?[01]){0,127})$/i.test(text);
  return isRadix ? BigInt(text.replaceAll('_', '')) : parseScaled(text, 0);
}

function exactParser(type: IntegerType | DecimalType): Parser {
  const [min, max] = present(rangeOfType(type), 'the range of an exact type');
  return (text) => {
    const integer = type.kind === 'integer' ? parseInteger(text) : parseScaled(text, type.scale);
    return integer !== undefined && integer >= min && integer <= max ? fromInteger(integer, type) : undefined;
  };
}

function parseDouble(text: string): number | undefined {
  const bare = bareNumber(text);
  if (NUMBER.test(bare)) return Number(bare);
  if (/^[-+]?inf(inity)?$/i.test(bare)) return bare[0] === '-' ? -Infinity : Infinity;
  return /^[-+]?nan$/i.test(bare) ? NaN : undefined;
}

/** One byte for each character, all of which are below 256. */
export const bytesOfUnits = (text: string): Uint8Array => Uint8Array.from(text, (unit) => unit.charCodeAt(0));

function parseBlob(text: string): Uint8Array | undefined {
  if (/[\u0080-\uffff]|\\(?!x[\da-fA-F]{2})/.test(text)) return undefined;
  return bytesOfUnits(text.replace(/\\x(..)/g, (_, digits: string) => String.fromCharCode(parseInt(digits, 16))));
}

function parseUuid(text: string): bigint | undefined {
  const digits = text.replace(/^\{(.*)\}$/, '$1').replaceAll('-', '');
  return /^[\da-f]{32}$/i.test(digits) ? BigInt(`0x${digits}`) - UUID_BIAS : undefined;
}

/** `timeZone` is for a TIMESTAMPTZ whose text names none. */
export function parserOf(type: SqlType, timeZone = 'UTC'): Parser {
  switch (type.kind) {
    case 'boolean':
      return (text) => booleans.get(text.toLowerCase());
    case 'integer':
    case 'decimal':
      return exactParser(type);
    case 'float':
      return (text) => {
        const value = parseDouble(text);
        return value === undefined ? undefined : Math.fround(value);
      };
    case 'double':
      return parseDouble;
    case 'varchar':
      return (text) => text;
    case 'blob':
      return parseBlob;
    case 'uuid':
      return parseUuid;
    case 'date':
      return parseDate;
    case 'time':
      return parseTime;
    case 'timestamp':
      return (text) => parseTimestamp(text);
    case 'timestamptz': {
      const zone = requireZone(timeZone);
      return (text) => parseTimestamp(text, zone);
    }
    case 'interval':
      return parseInterval;
    case 'null':
    case 'list':
    case 'struct':
    case 'map':
      return () => undefined;
  }
}
