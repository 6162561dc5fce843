/** The formats that `strftime` writes and `strptime` reads. */
import { showValue } from '../../core/format';
import { VARCHAR } from '../../core/types';
import { refuse } from '../entries';

export const dayNames = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
export const monthNames = 'January February March April May June July August September October November December'.split(
  ' ',
);

export const shortNames = (names: readonly string[]): string[] => names.map((name) => name.slice(0, 3));

/** The fields that are numbers, with their usual number of digits. */
export const numberWidths = {
  Y: 4,
  G: 4,
  y: 2,
  m: 2,
  d: 2,
  j: 3,
  U: 2,
  W: 2,
  V: 2,
  w: 1,
  u: 1,
  H: 2,
  I: 2,
  M: 2,
  S: 2,
  g: 3,
  f: 6,
  n: 9,
};

export type NumberCode = keyof typeof numberWidths;
export type Code = NumberCode | 'a' | 'A' | 'b' | 'B' | 'p' | 'z' | 'Z';

/** Text that stands as it is, or a field. */
export type Piece = string | { readonly code: Code; readonly isPadded: boolean };

const abbreviations: Record<string, string> = {
  c: '%Y-%m-%d %H:%M:%S',
  x: '%Y-%m-%d',
  F: '%Y-%m-%d',
  X: '%H:%M:%S',
  T: '%H:%M:%S',
  h: '%b',
};

export const isNumberCode = (code: string): code is NumberCode => code in numberWidths;

export function parseTemplate(template: string): Piece[] {
  return template.split(/(%-?.?)/su).flatMap((piece, i): Piece | Piece[] => {
    if (i % 2 === 0 || piece === '%%') return i % 2 ? '%' : piece || [];
    const code = piece.replace(/^%-?/, '');
    if (code in abbreviations) return parseTemplate(abbreviations[code]);
    if (isNumberCode(code) || /^[aAbBpzZ]$/.test(code)) return { code: code as Code, isPadded: piece[1] !== '-' };
    return refuse(
      `The format ${showValue(template, VARCHAR)} has the unknown field ${piece}. Write %% for a percent sign.`,
    );
  });
}
