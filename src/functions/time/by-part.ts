import type { Emitter } from '../../codegen/emitter';
import { asI32, type Compiled } from '../../codegen/value';
import { findDatePart, type DatePart } from '../../core/calendar-units';
import type { Facts, Range } from '../../core/facts';
import { didYouMean } from '../../core/suggest';
import { INTEGER, typeName, VARCHAR, type SqlType } from '../../core/types';
import type { CallSite, ScalarOverload } from '../definition';
import { emitted, refuse, takes, type Emit, type Rule, type Traits } from '../entries';
import { resolveOverload } from '../resolve';

/** A function whose first argument names a part of a date, for one choice of types of the others. */
export interface PartFunction {
  readonly name: string;
  readonly args: readonly SqlType[];
  readonly parts: readonly DatePart[];
  /** Without a part, the type where the part is not a constant. */
  returns(part?: DatePart): SqlType;
  emit(emitter: Emitter, part: DatePart, args: readonly Compiled[], site: CallSite): Compiled;
  range?(part: DatePart, args: readonly Facts[]): Range | undefined;
  period?(part: DatePart): bigint | undefined;
  readonly traits?: Traits;
}

function requirePart({ name, args, parts }: PartFunction, spelling: string): DatePart {
  const part = findDatePart(spelling);
  if (part && parts.includes(part)) return part;
  const hint = (!part && didYouMean(spelling, parts)) || ` It takes ${parts.join(', ')}.`;
  return refuse(`${name} does not know the part '${spelling}' of ${typeName(args[0])}.${hint}`);
}

/** For each choice of types, an overload for a constant part, and one that compiles every part and picks by row. */
export function partOverloads(choices: readonly PartFunction[]): ScalarOverload[] {
  const plain = choices.map((choice) => ({ signature: takes([VARCHAR, ...choice.args], choice.returns()) }));
  return choices.flatMap((choice, index) => {
    const { signature } = plain[index];
    const constantRule: Rule = (args) => {
      const spelling = args[0]?.constant;
      if (typeof spelling !== 'string' || resolveOverload(plain, args)?.overload !== index) return undefined;
      return takes(signature.args, choice.returns(requirePart(choice, spelling)));
    };
    const emitConstant: Emit = (emitter, [, ...args], site) =>
      choice.emit(emitter, requirePart(choice, site.args[0].constant as string), args, site);
    const emitVarying: Emit = (emitter, [spelling, ...args], site) => {
      const find = (text: string): number => choice.parts.indexOf(requirePart(choice, text));
      const found = asI32(emitter.host(find, [spelling], INTEGER, false));
      return emitter.choose(site.returns, (give) => {
        choice.parts.forEach((part, i) =>
          emitter.f.if(found.eq(i), () => give(choice.emit(emitter, part, args, site))),
        );
        emitter.f.unreachable();
      });
    };
    return [
      emitted(constantRule, emitConstant, {
        ...choice.traits,
        range: ([{ constant }, ...args]) => choice.range?.(requirePart(choice, constant as string), args),
        period: ([{ constant }]) => choice.period?.(requirePart(choice, constant as string)),
      }),
      emitted(signature, emitVarying, { ...choice.traits, total: false }),
    ];
  });
}
