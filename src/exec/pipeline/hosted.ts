import type { Emitter } from '../../codegen/emitter';
import type { Compiled } from '../../codegen/value';
import type { CallSite, ScalarOverload } from '../../functions/definition';

/** A shortcut takes dozens of locals, and a function may have 50,000. One that has this many gets no more shortcuts. */
const MOST_LOCALS = 5000;

/** Calls a function that is written in TypeScript, for the rows that its shortcut declines. */
export function emitHosted(
  emitter: Emitter,
  overload: Extract<ScalarOverload, { prepare: unknown }>,
  args: readonly Compiled[],
  site: CallSite,
): Compiled {
  const { f } = emitter;
  const isNullable = Boolean(overload.givesNulls || overload.takesNulls);
  const known = site.args.map((arg, i) => ({ ...arg, isRaw: i < (overload.rawTexts ?? 0) }));
  const host = (): Compiled => emitter.host(overload.prepare(site), args, site.returns, isNullable, known);
  const varies = site.args.some(({ constant }) => constant === undefined);
  const shortcut = varies && f.declared < MOST_LOCALS && overload.shortcut?.(site);
  if (!shortcut) return host();
  return emitter.choose(site.returns, (give) => {
    f.block((declined) => give(shortcut(emitter, args, (condition) => f.rarely(condition, () => f.jump(declined)))));
    give(host());
  });
}
