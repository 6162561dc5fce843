import { less } from '../codegen/comparison';
import { factsOfCompiled, nullFlag } from '../codegen/value';
import { eitherFacts } from '../core/facts';
import { BOOLEAN, NULL, typeName, VARCHAR } from '../core/types';
import { commonType } from './coercion';
import type { ScalarOverload } from './definition';
import { emitted, hosted, macro, refuse, scalar, takes, taking, type Emit, type Rule } from './entries';

const ofCommonType: Rule = (args) => {
  const type = args.length > 0 ? commonType(args) : undefined;
  return type && { args: args.map(() => type), returns: type, explicit: true };
};

/** Each is a branch with locals of its own, and the browser's compiler takes memory for all locals at each branch. */
const MOST_COMPARED = 2000;

function extreme(isGreatest: boolean): ScalarOverload {
  const emit: Emit = (emitter, [first, ...others], { returns }) => {
    if (others.length >= MOST_COMPARED) refuse(`greatest and least take at most ${MOST_COMPARED} values. Use a list.`);
    const { f } = emitter;
    const best = emitter.slot(eitherFacts(returns, [first, ...others].map(factsOfCompiled)));
    best.set(first);
    for (const value of others)
      f.block((skip) => {
        const current = best.get();
        f.jumpIf(nullFlag(value), skip);
        f.if(nullFlag(current).isZero(), () =>
          f.jumpIf((isGreatest ? less(emitter, current, value) : less(emitter, value, current)).isZero(), skip),
        );
        best.set(value);
      });
    return best.get();
  };
  return emitted(ofCommonType, emit, {
    total: true,
    takesNulls: true,
    range: (args, returns) => eitherFacts(returns, args).range,
  });
}

export const conditionalFunctions = [
  macro('coalesce(value, …)', 'The first value that is not NULL.', ({ coalesce }, args) =>
    args.length > 0 ? coalesce(...args) : undefined,
  ),
  macro(
    'ifnull(value, other)',
    'The value, or `other` if it is NULL.',
    taking(2, ({ coalesce }, args) => coalesce(...args)),
    { aliases: ['nvl'] },
  ),
  macro(
    'nullif(value, other)',
    'The value, or NULL if it equals `other`.',
    taking(2, ({ when, compare, literal }, [a, b]) => when(compare('=', a, b), literal(null, NULL), a)),
  ),
  macro(
    'if(condition, then, otherwise)',
    'One of two values, as a CASE chooses it.',
    taking(3, ({ when, cast }, [condition, then, otherwise]) => when(cast(condition, BOOLEAN), then, otherwise)),
  ),
  macro(
    'try(value)',
    'The value, or NULL where computing it fails, as by an overflow or a cast.',
    taking(1, ({ orNull }, [value]) => orNull(value)),
  ),
  scalar('greatest(value, …)', 'The greatest of the values that are not NULL.', [extreme(true)]),
  scalar('least(value, …)', 'The least of the values that are not NULL.', [extreme(false)]),
  scalar('error(message)', 'Fails the statement with this message.', [hosted(takes([VARCHAR], NULL), refuse)], {
    changes: 'row',
  }),
  macro(
    'pg_typeof(value)',
    "The name of the value's type, in lower case.",
    taking(1, ({ call }, [value]) => call('lower', call('typeof', value))),
  ),
  macro(
    'typeof(value)',
    "The name of the value's type.",
    taking(1, ({ literal, typeOf }, [value]) =>
      literal(typeOf(value).kind === 'null' ? '"NULL"' : typeName(typeOf(value)), VARCHAR),
    ),
  ),
  macro(
    'cast_to_type(value, other)',
    'The value, cast to the type of `other`.',
    taking(2, ({ cast, typeOf }, [value, other]) => cast(value, typeOf(other))),
  ),
];
