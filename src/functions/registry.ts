import { present } from '../core/errors';
import { basicAggregates } from './aggregates/basic';
import { conditionalFunctions } from './conditional';
import type { AggregateOverload, Overload, ScalarOverload, SqlFunction, WindowOverload } from './definition';
import { bitFunctions } from './numbers/bits';
import { mathFunctions } from './numbers/math';
import { roundingFunctions } from './numbers/rounding';
import { operators } from './operators';
import { caseFunctions } from './text/case';
import { concatenationFunctions } from './text/concatenation';
import { likeFunctions } from './text/like';
import { sliceFunctions } from './text/slices';
import { intervalFunctions } from './time/intervals';
import { partFunctions } from './time/parts';
import { dateTrunc } from './time/truncation';
import { zoneFunctions } from './time/zones';
import { windowFunctions } from './windows';

/** Every function, under the headings of the manual. */
export const topics: Readonly<Record<string, readonly SqlFunction[]>> = {
  Arithmetic: [...operators, ...roundingFunctions],
  Mathematics: mathFunctions,
  Bits: bitFunctions,
  'Conditions and types': conditionalFunctions,
  Text: [...concatenationFunctions, ...sliceFunctions, ...caseFunctions],
  Patterns: likeFunctions,
  'Dates and times': [...zoneFunctions, dateTrunc],
  'Parts of dates': partFunctions,
  Intervals: intervalFunctions,
  Aggregates: basicAggregates,
  'Window functions': windowFunctions,
};

export const allFunctions: readonly SqlFunction[] = Object.values(topics).flat();

const byName = new Map(
  allFunctions.flatMap((entry) => [entry.name, ...(entry.aliases ?? [])].map((name) => [name, entry] as const)),
);

/** By its name or an alias, in any case. */
export const findFunction = (name: string): SqlFunction | undefined => byName.get(name.toLowerCase());

function overloadOf(kind: SqlFunction['kind'], name: string, index: number): Overload {
  const entry = byName.get(name);
  const overload = entry?.kind === kind && 'overloads' in entry ? entry.overloads[index] : undefined;
  return present(overload, `an overload of the ${kind} function ${name}`);
}

export const scalarOverload = (name: string, index: number): ScalarOverload =>
  overloadOf('scalar', name, index) as ScalarOverload;
export const aggregateOverload = (name: string, index: number): AggregateOverload =>
  overloadOf('aggregate', name, index) as AggregateOverload;
export const windowOverload = (name: string, index: number): WindowOverload =>
  overloadOf('window', name, index) as WindowOverload;
