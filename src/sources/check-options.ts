import { LochanError } from '../core/errors';
import { didYouMean } from '../core/suggest';
import type { SourceOptions } from './options';

export type Rule = readonly [expected: string, holds: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === 'string';
export const TEXT: Rule = ['text', isText];
export const FLAG: Rule = ['true or false', (value) => typeof value === 'boolean'];
export const TEXTS_BY_NAME: Rule = [
  'an object of texts',
  (value) => value instanceof Object && !Array.isArray(value) && Object.values(value).every(isText),
];
const TEXTS: Rule = ['a list of texts', (value) => Array.isArray(value) && value.every(isText)];
export const COUNT: Rule = ['a whole number, 0 or more', (value) => Number.isInteger(value) && Number(value) >= 0];
export const oneOf = (...choices: unknown[]): Rule => [
  choices.map((choice) => `'${choice}'`).join(' or '),
  (value) => choices.includes(value),
];

const rules: Record<Exclude<keyof SourceOptions, 'format'>, Rule> = {
  delimiter: TEXT,
  quote: TEXT,
  header: FLAG,
  encoding: TEXT,
  types: [`an object such as { zip: 'VARCHAR' }`, TEXTS_BY_NAME[1]],
  schema: TEXT,
  skipRows: COUNT,
  footerRows: COUNT,
  padRows: FLAG,
  hivePartitioning: FLAG,
  filename: FLAG,
  nullWords: TEXTS,
  names: TEXTS,
  columns: TEXTS,
  allText: FLAG,
  sheet: TEXT,
  fresh: FLAG,
  again: FLAG,
  mergeColumns: FLAG,
  decimal: oneOf('.', ','),
  dateOrder: oneOf('dmy', 'mdy'),
  replace: FLAG,
  append: FLAG,
  inPlace: FLAG,
};

/** Options may come from JavaScript without types, and one that was misspelt must not be passed over. */
export function checkRules(options: object, rules: Readonly<Record<string, Rule>>): void {
  const known = new Map(Object.entries(rules));
  for (const [name, value] of Object.entries(options)) {
    const rule = known.get(name);
    if (value === undefined || rule?.[1](value)) continue;
    throw new LochanError(
      'invalid_argument',
      rule
        ? `The option ${name} must be ${rule[0]}.`
        : `There is no option "${name}".${didYouMean(name, known.keys())}`,
    );
  }
}

export function checkOptions(options: SourceOptions, formats: readonly string[]): void {
  checkRules(options, { ...rules, format: oneOf(...formats) });
  if (options.replace && options.append) {
    throw new LochanError('invalid_argument', 'The options replace and append exclude each other. Choose one.');
  }
}
