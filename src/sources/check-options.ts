import { LochanError } from '../core/errors';
import { didYouMean } from '../core/suggest';
import type { SourceOptions } from './options';

type Rule = readonly [expected: string, holds: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === 'string';
const TEXT: Rule = ['text', isText];
const FLAG: Rule = ['true or false', (value) => typeof value === 'boolean'];
const COUNT: Rule = ['a whole number, 0 or more', (value) => Number.isInteger(value) && Number(value) >= 0];
const oneOf = (...choices: unknown[]): Rule => [
  choices.map((choice) => `'${choice}'`).join(' or '),
  (value) => choices.includes(value),
];

const rules: Record<Exclude<keyof SourceOptions, 'format'>, Rule> = {
  delimiter: TEXT,
  quote: TEXT,
  header: FLAG,
  encoding: TEXT,
  types: [
    `an object such as { zip: 'VARCHAR' }`,
    (value) => value instanceof Object && !Array.isArray(value) && Object.values(value).every(isText),
  ],
  schema: TEXT,
  skipRows: COUNT,
  footerRows: COUNT,
  padRows: FLAG,
  nullWords: ['a list of texts', (value) => Array.isArray(value) && value.every(isText)],
  decimal: oneOf('.', ','),
  dateOrder: oneOf('dmy', 'mdy'),
  replace: FLAG,
  append: FLAG,
  inPlace: FLAG,
};

/** Options may come from JavaScript without types, and one that was misspelt must not be passed over. */
export function checkOptions(options: SourceOptions, formats: readonly string[]): void {
  const known = new Map(Object.entries({ ...rules, format: oneOf(...formats) }));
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
  if (options.replace && options.append) {
    throw new LochanError('invalid_argument', 'The options replace and append exclude each other. Choose one.');
  }
}
