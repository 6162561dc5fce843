import { invalid } from '../../body';
import { asDouble, asLong, asNumber, asString, asTime, term, type Kind, type Term } from '../terms';

export interface Definition {
  readonly least: number;
  readonly most: number;
  readonly takesLists?: boolean;
  readonly translate: (...args: Term[]) => Term;
}

export const taking = (least: number, most: number, translate: Definition['translate']): Definition => ({
  least,
  most,
  translate,
});

export const describeCount = ({ least, most }: Definition): string =>
  `${least}${most === least ? '' : most === Infinity ? ' or more' : ` to ${most}`} argument${most === 1 ? '' : 's'}`;

/** A long in 64 bits, so that arithmetic on a narrow column does not overflow sooner than Druid's would. */
export function asWide(value: Term): Term {
  const number = asNumber(value);
  if (number.kind === 'double') return asDouble(number);
  return number.type || number.constant ? term('long', `CAST(${number.sql} AS BIGINT)`) : number;
}

export const asInteger = (value: Term): Term => asWide(asLong(value));

const conversions: Readonly<Record<string, (value: Term) => Term>> = {
  s: asString,
  l: asInteger,
  i: (value) => term('long', `CAST(${asLong(value).sql} AS INTEGER)`),
  d: asDouble,
  t: asTime,
};

/**
 * A function that converts its arguments and writes SQL of them, or calls the SQL function that is named. Each letter of
 * `parameters` is a string, a long, an integer, a double or a time, and those after a `?` may be left out.
 */
export function typed(kind: Kind, parameters: string, write: string | ((...args: string[]) => string)): Definition {
  const letters = parameters.replace('?', '');
  return taking(parameters.split('?')[0].length, letters.length, (...args) => {
    const sqls = args.map((arg, index) => conversions[letters[index]](arg).sql);
    return term(kind, typeof write === 'string' ? `${write}(${sqls.join(', ')})` : `(${write(...sqls)})`);
  });
}

export function constantOf({ constant }: Term, what: string): string {
  if (constant === undefined) throw invalid(`${what} must be a literal.`);
  return constant;
}
