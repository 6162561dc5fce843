import * as types from '../../core/types';
import type { SqlType } from '../../core/types';
import type { CsvOptions } from '../options';
import { castParser, type GivenType } from './cast';
import { dateParser, parseTime, timestampParser, type DateStyle } from './dates';
import { parseBigint, parseBoolean, parseDouble, parseHugeint, withMark } from './numbers';
import { plainDates, plainDoubles, plainIntegers, plainTimestamps } from './plain-cells';
import type { CellParser } from './slots';

type Convention = '.' | ',' | 'dmy' | 'mdy';

/** One way to read a column. A column gets the first of its readings that holds for every one of its cells. */
export interface Reading {
  readonly type: SqlType;
  /** Tells whether the reading holds for a cell. Absent for text, which always does. */
  readonly parse?: CellParser;
  /** A column that is read this way shows that its file follows this convention. */
  readonly shows?: Convention;
  /** The cells make sense under both conventions, so only another column or an option can tell which is meant. */
  readonly between?: readonly [Convention, Convention];
  /** The convention that `type` and `parse` take meanwhile. */
  readonly assumes?: Convention;
  /** The cells look like values but stay text, for this reason. */
  readonly doubt?: string;
}

/** What a column's readings depend on. */
export interface ReadingOptions extends Pick<CsvOptions, 'decimal' | 'dateOrder'> {
  readonly delimiter: number;
  readonly timeZone: string;
}

type Parsed = Reading & { readonly parse: CellParser };

const SEMICOLON = 59;
const MARKS = ['.', ','] as const;
const ORDERS = ['dmy', 'mdy'] as const;

const both =
  (a: CellParser, b: CellParser): CellParser =>
  (bytes, start, end, slots, row) =>
    a(bytes, start, end, slots, row) && b(bytes, start, end, slots, row);

const either =
  (a: CellParser, b: CellParser): CellParser =>
  (bytes, start, end, slots, row) =>
    a(bytes, start, end, slots, row) || b(bytes, start, end, slots, row);

const quickened = (plain: CellParser['plain'], parse: CellParser): CellParser =>
  Object.assign(((bytes, start, end, slots, row) => parse(bytes, start, end, slots, row)) satisfies CellParser, {
    plain,
  });

const hasNoMark: CellParser = (bytes, start, end) => {
  while (start < end && bytes[start] !== 44 && bytes[start] !== 46) start++;
  return start === end;
};

/** `kinds` go from the narrowest to the widest. */
function numberReadings(kinds: readonly Parsed[], { decimal, delimiter }: ReadingOptions): Reading[] {
  const widest = kinds[kinds.length - 1];
  const marked = (mark: '.' | ','): Reading[] =>
    kinds.map(({ type, parse }) => ({
      type,
      parse: quickened(mark === '.' ? parse.plain : undefined, withMark(mark, parse)),
      shows: mark,
    }));
  if (decimal) return marked(decimal);
  const withComma = withMark(',', widest.parse);
  // Semicolons are the sign of a locale in which 1.234 may be a thousand and more.
  const assumed: Reading[] =
    delimiter === SEMICOLON ? [] : [{ ...widest, parse: both(withComma, widest.parse), between: MARKS, assumes: '.' }];
  return [
    ...kinds.map(({ type, parse }) => ({ type, parse: both(hasNoMark, withMark('.', parse)) })),
    ...assumed,
    {
      type: types.VARCHAR,
      parse: both(withComma, withMark('.', widest.parse)),
      between: MARKS,
      doubt: `may have a decimal mark or a thousands separator. Set the option decimal to '.' or ','`,
    },
    { ...widest, shows: '.' },
    ...marked('.'),
    ...marked(','),
  ];
}

const datesIn = (style: DateStyle): Parsed[] => [
  { type: types.DATE, parse: quickened(plainDates, dateParser(style)), shows: style.order },
  { type: types.TIMESTAMP, parse: quickened(plainTimestamps, timestampParser(style, false)), shows: style.order },
  { type: types.TIMESTAMPTZ, parse: timestampParser(style, true), shows: style.order },
];

const anyDateIn = (style: DateStyle): CellParser => either(timestampParser(style, false), timestampParser(style, true));

function dateReadings({ dateOrder }: ReadingOptions): Reading[] {
  if (dateOrder) return datesIn({ order: dateOrder, shortYears: true });
  const advice = `Set the option dateOrder to 'dmy' or 'mdy'`;
  return [
    ...datesIn({}),
    {
      type: types.VARCHAR,
      parse: both(anyDateIn({ order: 'dmy' }), anyDateIn({ order: 'mdy' })),
      between: ORDERS,
      doubt: `may have the day or the month first. ${advice}`,
    },
    ...ORDERS.flatMap((order) => datesIn({ order })),
    ...ORDERS.map((order) => ({
      type: types.VARCHAR,
      parse: anyDateIn({ order, shortYears: true }),
      doubt: `may be a date, but no part of it is plainly the year. ${advice}`,
    })),
  ];
}

const BOOLEAN: Parsed = { type: types.BOOLEAN, parse: parseBoolean };
const BIGINT: Parsed = { type: types.BIGINT, parse: quickened(plainIntegers, parseBigint) };
const HUGEINT: Parsed = { type: types.HUGEINT, parse: parseHugeint };
const DOUBLE: Parsed = { type: types.DOUBLE, parse: quickened(plainDoubles, parseDouble) };
const TIME: Parsed = { type: types.TIME, parse: parseTime };
const TEXT: Reading = { type: types.VARCHAR };
/** It holds only where every cell is NULL. */
const EMPTY: Reading = { type: types.VARCHAR, parse: () => false };

/** The readings of a column whose type is given, or of one whose type is to be found. */
export function readingsOf(wanted: GivenType | undefined, options: ReadingOptions): readonly Reading[] {
  if (!wanted) {
    const numbers = numberReadings([BIGINT, DOUBLE], options);
    return [EMPTY, BOOLEAN, BIGINT, HUGEINT, ...numbers, ...dateReadings(options), TIME, TEXT];
  }
  const { isInferred, ...type } = wanted;
  if (type.kind === 'varchar' || type.kind === 'blob') return [{ type }];
  const cast = castParser(wanted, options.timeZone);
  const quick = [BOOLEAN, BIGINT, DOUBLE, TIME].find((reading) => types.sameType(reading.type, type));
  const given = { type, parse: quick ? quickened(quick.parse.plain, either(quick.parse, cast)) : cast };
  if (types.isNumeric(type)) return numberReadings([given], options);
  const dates = dateReadings(options);
  if (!dates.some((reading) => reading.type.kind === type.kind)) return [given];
  return [...dates.filter((reading) => reading.doubt || reading.type.kind === type.kind), given];
}
