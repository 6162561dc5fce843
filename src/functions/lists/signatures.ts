import { LochanError } from '../../core/errors';
import { listType } from '../../core/nested';
import { NULL, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import { commonType } from '../coercion';
import type { Argument } from '../definition';
import { takes, type Rule } from '../entries';

export type List = readonly Value[];

/** A list of the type that the call's lists and elements have in common, one such element, or a fixed type. */
type Parameter = 'list' | 'element' | SqlType;

/** A bare NULL is a list of NULLs too. */
export const elementTypeOf = (type: SqlType): SqlType | undefined =>
  type.kind === 'list' ? type.element : type.kind === 'null' ? NULL : undefined;

/** All but the first `required` parameters may be left out. */
export const generic =
  (parameters: readonly Parameter[], returns: Parameter, required = parameters.length): Rule =>
  (args) => {
    if (args.length < required || args.length > parameters.length) return undefined;
    const elements: Argument[] = [];
    for (const [i, arg] of args.entries()) {
      const type = parameters[i] === 'list' ? elementTypeOf(arg.type) : arg.type;
      if (!type) return undefined;
      if (typeof parameters[i] === 'string') elements.push(parameters[i] === 'list' ? { type } : arg);
    }
    const element = commonType(elements);
    if (!element) return undefined;
    const typeOf = (parameter: Parameter): SqlType =>
      parameter === 'list' ? listType(element) : parameter === 'element' ? element : parameter;
    return takes(parameters.slice(0, args.length).map(typeOf), typeOf(returns));
  };

/** Any number of lists, which gives one. */
export const lists: Rule = (args) =>
  generic(
    args.map(() => 'list'),
    'list',
    1,
  )(args);

const LONGEST_LIST = 2 ** 24;

/** Gives the length of a list that is about to be made. */
export function checkedLength(name: string, length: number | bigint): number {
  if (length <= LONGEST_LIST) return Math.max(0, Number(length));
  const limit = LONGEST_LIST.toLocaleString('en');
  throw new LochanError('limit_exceeded', `${name} would give a list of more than ${limit} elements.`);
}
