/** The named options of COPY and of the functions that read files. They are constants, and need no binding. */
import { LochanError } from '../core/errors';
import { didYouMean } from '../core/suggest';
import type { Expression, Name } from './ast';

export interface NamedOption {
  readonly name: Name;
  readonly value: Expression;
}

/** Gives the options of ours that one of DuckDB's stands for, or nothing for a value that we cannot honour. */
export type Translation = (value: unknown) => Readonly<Record<string, unknown>> | undefined;

export const renamed =
  (name: string): Translation =>
  (value) => ({ [name]: value });

export const lowerCase = (value: unknown): unknown => (typeof value === 'string' ? value.toLowerCase() : value);

/** A bare word is text. */
function plainValue(node: Expression): unknown {
  switch (node.kind) {
    case 'string':
    case 'boolean':
      return node.value;
    case 'number':
      return Number(node.text);
    case 'column':
      return node.path.join('.');
    case 'list':
      return node.items.map(plainValue);
    case 'call':
      if (node.name !== 'struct_pack' || !node.named) break;
      return Object.fromEntries(node.named.map(({ name, value }) => [name.text, plainValue(value)]));
    case 'unary':
      if (node.op === '-' && node.operand.kind === 'number') return -Number(node.operand.text);
  }
  throw new LochanError('invalid_argument', "An option's value must be a constant that is written out.", node.span);
}

export function translateOptions(
  options: readonly NamedOption[],
  translations: Readonly<Record<string, Translation>>,
  subject: string,
): Record<string, unknown> {
  const translated: Record<string, unknown> = {};
  for (const { name, value } of options) {
    const key = name.text.toLowerCase();
    if (!Object.hasOwn(translations, key)) {
      const hint = didYouMean(key, Object.keys(translations));
      throw new LochanError('unsupported', `Lochan's ${subject} has no option "${name.text}".${hint}`, name.span);
    }
    const own = translations[key](plainValue(value));
    if (!own) throw new LochanError('unsupported', `Lochan does not support this value of ${key}.`, value.span);
    Object.assign(translated, own);
  }
  return translated;
}
