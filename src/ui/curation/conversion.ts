/** The step that changes a column's type. */
import { isNested } from '../../core/nested';
import { isNumeric, type SqlType } from '../../core/types';
import { quoteString } from '../../sql/names';
import { byPlace, choice, type Transform, type Values } from './inputs';

const TEXTS = { VARCHAR: 'Text', JSON: 'JSON' };
const NUMBERS = { BIGINT: 'Whole number', DOUBLE: 'Floating-point number', DECIMAL: 'Decimal' };
const DATES = { DATE: 'Date', TIMESTAMP: 'Date and time' };

const DATE_FORMATS = [
  '%m/%d/%Y',
  '%d/%m/%Y',
  '%d.%m.%Y',
  '%Y/%m/%d',
  '%d-%m-%Y',
  '%b %d %Y',
  '%b %d, %Y',
  '%d %b %Y',
  '%B %d, %Y',
];
const CLOCK_FORMATS = ['%H:%M', '%H:%M:%S', '%I:%M %p', '%I:%M:%S %p'];
const TIMESTAMP_FORMATS = DATE_FORMATS.slice(0, 4).flatMap((date) => CLOCK_FORMATS.map((clock) => `${date} ${clock}`));

const FIELDS: Record<string, string> = {
  '%d': 'day',
  '%m': 'month',
  '%Y': 'year',
  '%b': 'Jan',
  '%B': 'January',
  '%H': 'hour',
  '%I': 'hour',
  '%M': 'minute',
  '%S': 'second',
  '%p': 'AM',
};

/** A format for people: `day/month/year`. */
export const spelledOut = (format: string): string => format.replace(/%\w/g, (field) => FIELDS[field]);

const isInstant = ({ kind }: SqlType): boolean => kind === 'date' || kind === 'timestamp' || kind === 'timestamptz';
const isDated = (to: string): boolean => to in DATES || to === 'TIME';

function targetsOf(type: SqlType): Record<string, string> {
  if (isNested(type)) return { JSON: 'JSON', VARCHAR: 'Text' };
  if (isInstant(type)) return { ...DATES, ...(type.kind !== 'date' && { TIME: 'Time' }), VARCHAR: 'Text' };
  if (isNumeric(type)) return { VARCHAR: 'Text', ...NUMBERS, BOOLEAN: 'Boolean', ...DATES };
  if (type.kind === 'boolean') return { BIGINT: NUMBERS.BIGINT, VARCHAR: 'Text' };
  return type.kind === 'varchar' ? { ...NUMBERS, ...DATES, TIME: 'Time', BOOLEAN: 'Boolean', ...TEXTS } : TEXTS;
}

function write(x: string, { to, scale, format, epoch, rounding, failure }: Values, type: SqlType): string {
  const isStrict = failure === 'error' || to === 'VARCHAR';
  const cast = (sql: string, name = to): string => `${isStrict ? 'CAST' : 'TRY_CAST'}(${sql} AS ${name})`;
  const fromTimestamp = (sql: string): string => (to === 'TIMESTAMP' ? sql : `CAST(${sql} AS ${to})`);
  if (to === 'JSON' && isNested(type)) return `to_json(${x})`;
  if (to === 'DECIMAL') return cast(x, `DECIMAL(18, ${scale})`);
  if (format && to === 'VARCHAR') return `strftime(${x}, ${quoteString(format)})`;
  if (format) return fromTimestamp(`${isStrict ? '' : 'try_'}strptime(${x}, ${quoteString(format)})`);
  if (epoch === 'digits') return fromTimestamp(`${isStrict ? '' : 'try_'}strptime(CAST(${x} AS VARCHAR), '%Y%m%d')`);
  if (epoch) {
    const millis =
      { seconds: `${x} * 1000::BIGINT`, milliseconds: x, days: `(${x} - 25569) * 86400000::BIGINT` }[epoch] ?? x;
    const instant = `epoch_ms(${type.kind === 'integer' ? millis : cast(millis, 'BIGINT')})`;
    return fromTimestamp(isStrict ? instant : `try(${instant})`);
  }
  return isInstant(type) ? `CAST(${x} AS ${to})` : cast(rounding ? `${rounding}(${x})` : x);
}

export const CONVERSION: Transform = {
  label: 'Change type',
  fits: () => true,
  inputs(type, { to }) {
    const formats = to === 'TIME' ? CLOCK_FORMATS : to === 'TIMESTAMP' ? TIMESTAMP_FORMATS : DATE_FORMATS;
    const hasFormat = type.kind === 'varchar' ? isDated(to) : isInstant(type) && to === 'VARCHAR';
    return [
      choice('to', 'Type', targetsOf(type)),
      hasFormat && {
        name: 'format',
        label: 'Format',
        initial: '',
        placeholder: 'ISO 8601, or such as %m/%d/%Y',
        examples: formats,
      },
      to === 'DECIMAL' && {
        ...choice('scale', 'Decimal places', byPlace([...'0123456'])),
        initial: '2',
      },
      to === 'BIGINT' &&
        isNumeric(type) &&
        type.kind !== 'integer' &&
        choice('rounding', 'Rounding', { round: 'To the nearest', floor: 'Down', ceil: 'Up' }),
      isNumeric(type) &&
        isDated(to) &&
        choice('epoch', 'Counts', {
          seconds: 'Seconds since 1970',
          milliseconds: 'Milliseconds since 1970',
          days: 'Days, as in Excel',
          digits: 'Digits, as in 20241231',
        }),
      to !== 'VARCHAR' &&
        !isInstant(type) &&
        !isNested(type) &&
        choice('failure', 'Bad values', { null: 'Become NULL', error: 'Are an error' }),
    ];
  },
  write,
  // A cast to a whole number would round, and one to a date would drop the time, which no guess may do.
  guesses: ({ kind }): Values[] =>
    kind === 'varchar'
      ? [
          { to: 'BIGINT', pattern: '^[^.eE]*$' },
          { to: 'DOUBLE' },
          { to: 'DATE', pattern: '^[^:]*$' },
          { to: 'TIMESTAMP' },
          ...DATE_FORMATS.map((format) => ({ to: 'DATE', format })),
          ...TIMESTAMP_FORMATS.map((format) => ({ to: 'TIMESTAMP', format })),
          { to: 'TIME' },
          { to: 'BOOLEAN' },
        ]
      : [],
};
