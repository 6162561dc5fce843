/** `format` and `printf`, which differ only in how a field is written, and other ways to show a number. */
import { formatValue, showValue } from '../../core/format';
import { BIGINT, DOUBLE, HUGEINT, isNumeric, VARCHAR, type SqlType } from '../../core/types';
import type { ScalarOverload } from '../definition';
import {
  hosted,
  prepared,
  refuse,
  rememberLast,
  scalar,
  takes,
  takesUpTo,
  TOTAL,
  type Rule,
  type Run,
} from '../entries';
import { magnitude } from '../numbers/division';
import { fixedNotation, generalNotation, scientificNotation } from './numerals';
import { PLAIN_BRACES, PLAIN_PERCENTS, plainFields } from './plain-fields';

type Printable = string | bigint | number | boolean;

interface Field {
  readonly fill?: string;
  /** `<`, `>` or `^`; `=` pads between a number's sign and its digits. */
  readonly align?: string;
  /** What a number that is not negative starts with. */
  readonly sign?: string;
  readonly hasPrefix?: boolean;
  readonly width?: number;
  readonly separator?: string;
  readonly precision?: number;
  readonly style?: string;
}

const WIDEST_FIELD = 10_000;
const radixes: Record<string, [radix: number, prefix: string]> = { x: [16, '0x'], o: [8, '0'], b: [2, '0b'] };

function doubleDigits(size: number, style: string, precision?: number): string {
  if (!Number.isFinite(size) || (style === '' && precision === undefined)) return formatValue(size, DOUBLE);
  if (style === 'f') return fixedNotation(size, precision ?? 6);
  if (style === 'e') return scientificNotation(size, precision ?? 6);
  const text = generalNotation(size, precision ?? 6);
  if (style === 'g') return text.includes('.') ? text.replace(/\.?0*(e.*)?$/, '$1') : text;
  return /[.e]/.test(text) ? text : `${text}.0`;
}

/** A value's sign or other prefix, and the rest of its text. */
function render(value: Printable, { sign = '', hasPrefix, separator, precision, style = '' }: Field): [string, string] {
  const kind = style.toLowerCase();
  if (kind === 's' || (kind === '' && (typeof value === 'string' || typeof value === 'boolean'))) {
    const text = typeof value === 'number' ? formatValue(value, DOUBLE) : String(value);
    return ['', precision === undefined ? text : [...text].slice(0, precision).join('')];
  }
  const isReal = kind === '' ? typeof value === 'number' : 'efg'.includes(kind);
  if (typeof value === 'string' || (!isReal && (typeof value === 'number' || !'diuxobc'.includes(kind))))
    refuse(`The format '${style}' does not suit ${typeof value === 'string' ? showValue(value, VARCHAR) : value}.`);
  if (kind === 'c') return ['', String.fromCharCode(Number(BigInt.asUintN(7, BigInt(value))))];

  const [radix, prefix] = radixes[kind] ?? [10, ''];
  const digits = isReal
    ? doubleDigits(Math.abs(Number(value)), kind, precision)
    : magnitude(BigInt(value))
        .toString(radix)
        .padStart(precision ?? 0, '0');
  const group = (whole: string): string => whole.replace(/\B(?=(\d{3})+$)/g, () => separator ?? '');
  const start = (Number(value) < 0 || Object.is(value, -0) ? '-' : sign) + (hasPrefix ? prefix : '');
  const parts: [string, string] = [start, separator && radix === 10 ? digits.replace(/^\d+/, group) : digits];
  return kind === style ? parts : [parts[0].toUpperCase(), parts[1].toUpperCase()];
}

function formatField(value: Printable, field: Field): string {
  const { fill = ' ', width = 0, precision = 0, align = typeof value === 'string' ? '<' : '>' } = field;
  if (Math.max(width, precision) > WIDEST_FIELD) refuse(`A field can be at most ${WIDEST_FIELD} characters wide.`);
  const [start, rest] = render(value, field);
  if (width === 0) return start + rest;
  const missing = Math.max(0, width - start.length - [...rest].length);
  if (align === '=') return start + fill.repeat(missing) + rest;
  const before = align === '<' ? 0 : align === '^' ? missing >> 1 : missing;
  return fill.repeat(before) + start + rest + fill.repeat(missing - before);
}

/** Gives the argument at an index, or the next one. */
type Arguments = (index?: number) => Printable;

/** Text that stands as it is, or a field. */
type Piece = string | ((argument: Arguments) => string);

/** `pieceOf` gets each match of `tokens`, and the means to refuse it. */
const filling = (tokens: RegExp, pieceOf: (match: RegExpExecArray, reject: () => never) => Piece) => (): Run => {
  const parse = rememberLast((template: string) => {
    const pieces: Piece[] = [];
    let at = 0;
    for (const match of template.matchAll(tokens)) {
      const reject = (): never => refuse(`The format ${showValue(template, VARCHAR)} is not valid at '${match[0]}'.`);
      pieces.push(template.slice(at, match.index), pieceOf(match, reject));
      at = match.index + match[0].length;
    }
    return [...pieces, template.slice(at)];
  });
  return (template: string, ...values: Printable[]) => {
    let [next, text] = [0, ''];
    const argument: Arguments = (index = next++) =>
      values[index] ?? refuse(`The format ${showValue(template, VARCHAR)} has more fields than there are values.`);
    for (const piece of parse(template)) text += typeof piece === 'string' ? piece : piece(argument);
    return text;
  };
};

const optionalNumber = (digits?: string): number | undefined => (digits ? Number(digits) : undefined);

const BRACE_FIELD = /^(\d*)(?::(?:(.)?([<>^=]))?([-+ ])?(#)?(0)?(\d*)(?:([,_'])|t(.))?(?:\.(\d+))?([a-zA-Z])?)?$/u;

const format = filling(/\{\{|\}\}|\{([^{}]*)\}|[{}]/g, ([token, inner], reject) => {
  if (token === '{{' || token === '}}') return token[0];
  const match = (token.length > 1 && BRACE_FIELD.exec(inner)) || reject();
  const [, index, fill, align, sign, prefix, zero, width, separator, otherSeparator, precision, style] = match;
  const field: Field = {
    fill: zero ?? fill,
    align: zero ? '=' : align,
    sign: sign?.replace('-', ''),
    hasPrefix: Boolean(prefix),
    width: optionalNumber(width),
    separator: separator ?? otherSeparator,
    precision: optionalNumber(precision),
    style,
  };
  return (argument) => formatField(argument(optionalNumber(index)), field);
});

const PERCENT_FIELD = /%(?:(\d+)\$)?([-+ #0,_']*)(\d+|\*)?(?:\.(\*|\d*))?[hlLzjt]*([a-zA-Z%])?/g;

const amount = (text: string | undefined, argument: Arguments): number | undefined =>
  text === undefined ? undefined : Number(text === '*' ? argument() : text);

const printf = filling(PERCENT_FIELD, ([, index, flags, widthText, precisionText, style], reject) => {
  if (style === '%') return '%';
  if (!style) reject();
  const [hasMinus, hasZero, hasPrefix] = [...'-0#'].map((flag) => flags.includes(flag));
  const sign = flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
  const [separator, isUnsigned] = [/[,_']/.exec(flags)?.[0], /[xobu]/i.test(style)];
  return (argument) => {
    const [width, precision] = [amount(widthText, argument), amount(precisionText, argument)];
    const value = argument(index ? Number(index) - 1 : undefined);
    const isLeft = hasMinus || Number(width) < 0;
    const isZeroed = hasZero && !isLeft && typeof value !== 'string';
    return formatField(isUnsigned && typeof value === 'bigint' && value < 0n ? BigInt.asUintN(64, value) : value, {
      fill: isZeroed ? '0' : ' ',
      align: isLeft ? '<' : isZeroed ? '=' : '>',
      sign,
      hasPrefix,
      width: width && Math.abs(width),
      separator,
      precision: precision && Math.max(0, precision),
      style,
    });
  };
});

function printedAs(type: SqlType): SqlType {
  if (type.kind === 'integer') return HUGEINT;
  return type.kind === 'boolean' ? type : isNumeric(type) ? DOUBLE : VARCHAR;
}

const templateRule: Rule = ([template, ...values]) =>
  template?.type.kind === 'varchar' || template?.type.kind === 'null'
    ? { args: [VARCHAR, ...values.map(({ type }) => printedAs(type))], returns: VARCHAR, explicit: true }
    : undefined;

const byteSize = (step: bigint, names: readonly string[]): ScalarOverload =>
  hosted(
    takes([BIGINT], VARCHAR),
    (count: bigint) => {
      const size = magnitude(count);
      const level = names.findLastIndex((_, i) => size >= step ** BigInt(i + 1));
      if (level < 0) return `${count} byte${size === 1n ? '' : 's'}`;
      const tenths = ((size / step ** BigInt(level)) * 10n) / step;
      return `${count < 0n ? '-' : ''}${tenths / 10n}.${tenths % 10n} ${names[level]}`;
    },
    TOTAL,
  );

const WIDEST_BAR = 1000;

function bar(x: number, min: number, max: number, width = 80): string {
  if (!(width >= 1 && width <= WIDEST_BAR)) refuse(`A bar's width must be from 1 to ${WIDEST_BAR}.`);
  const filled = Number.isNaN(x + min + max) || x <= min ? 0 : x >= max ? width : (width * (x - min)) / (max - min);
  const eighths = Math.floor(filled * 8) || 0;
  return ('█'.repeat(eighths >> 3) + ' ▏▎▍▌▋▊▉'[eighths % 8].trim()).padEnd(width);
}

export const formattingFunctions = [
  scalar('format(template, value, …)', "Fills fields such as `{}`, `{0}` and `{:>8,.2f}`, as Python's `format` does.", [
    prepared(templateRule, format, { shortcut: plainFields(PLAIN_BRACES) }),
  ]),
  scalar('printf(template, value, …)', 'Fills fields such as `%s`, `%5d` and `%.2f`, as C does.', [
    prepared(templateRule, printf, { shortcut: plainFields(PLAIN_PERCENTS) }),
  ]),
  scalar(
    'format_bytes(count)',
    'A size in powers of 1024, such as `1.5 KiB`.',
    [byteSize(1024n, ['KiB', 'MiB', 'GiB', 'TiB', 'PiB'])],
    { aliases: ['formatreadablesize'] },
  ),
  scalar('formatreadabledecimalsize(count)', 'A size in powers of 1000, such as `1.5 kB`.', [
    byteSize(1000n, ['kB', 'MB', 'GB', 'TB', 'PB']),
  ]),
  scalar('bar(x, min, max[, width])', 'A bar of block characters that is full at `max`.', [
    hosted(takesUpTo(3, [DOUBLE, DOUBLE, DOUBLE, DOUBLE], VARCHAR), bar),
  ]),
];
