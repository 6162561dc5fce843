import type { SqlType } from './types';
import { layoutOf, MICROS_PER_DAY, toInteger, type Value } from './values';

/** The least and the greatest integer that a value may be stored as, both included. */
export type Range = readonly [min: bigint, max: bigint];

/** What is proven, never merely estimated, about every value of a column or an expression. */
export interface Facts {
  readonly type: SqlType;
  readonly nullable: boolean;
  /** Present exactly for the types that are stored as an integer. */
  readonly range?: Range;
}

export const signedRange = (bits: number): Range => [-(1n << BigInt(bits - 1)), (1n << BigInt(bits - 1)) - 1n];

const layoutRanges = { i32: signedRange(32), i64: signedRange(64), i128: signedRange(128) };

export function rangeOfType(type: SqlType): Range | undefined {
  switch (type.kind) {
    case 'null':
    case 'boolean':
      return [0n, 1n];
    case 'integer':
      return type.signed ? signedRange(type.bits) : [0n, (1n << BigInt(type.bits)) - 1n];
    case 'decimal': {
      const max = 10n ** BigInt(type.precision) - 1n;
      return [-max, max];
    }
    case 'time':
      return [0n, MICROS_PER_DAY];
    default: {
      const layout = layoutOf(type);
      return layout === 'f64' || layout === 'bytes' ? undefined : layoutRanges[layout];
    }
  }
}

export const factsOfType = (type: SqlType, nullable = true): Facts => ({ type, nullable, range: rangeOfType(type) });

export function factsOfValue(value: Value, type: SqlType): Facts {
  const layout = layoutOf(type);
  if (layout === 'f64' || layout === 'bytes') return { type, nullable: value === null };
  const integer = value === null ? 0n : toInteger(value);
  return { type, nullable: value === null, range: [integer, integer] };
}

export const within = (inner: Range, outer: Range): boolean => inner[0] >= outer[0] && inner[1] <= outer[1];

/** The smallest range that holds all of these integers. */
export const spanOf = (integers: readonly bigint[]): Range => [
  integers.reduce((a, b) => (a < b ? a : b)),
  integers.reduce((a, b) => (a > b ? a : b)),
];

/** The part of `range` that lies in `limits`, or the nearest end of `limits` where there is none. */
export function clamp(range: Range, [min, max]: Range): Range {
  const cut = (end: bigint): bigint => (end < min ? min : end > max ? max : end);
  return [cut(range[0]), cut(range[1])];
}

/** What holds for a value that may come from any of several places of one type. */
export function eitherFacts(type: SqlType, choices: readonly Facts[]): Facts {
  const ends = choices.flatMap((choice) => choice.range ?? []);
  return {
    type,
    nullable: choices.some((choice) => choice.nullable),
    range: ends.length ? spanOf(ends) : rangeOfType(type),
  };
}
