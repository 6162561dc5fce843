/** What all kinds of sketch have in common in SQL: an aggregate that makes one, and one that merges them. */
import { notNull, nullFlag } from '../../codegen/value';
import { forEachPart } from '../../codegen/views';
import { emptySketch, wrongSketch, type Sketch } from '../../core/sketch';
import { BLOB, INTEGER, isNumeric, sketchType, type SketchKind, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type {
  Accumulator,
  AggregateFunction,
  AggregateOverload,
  Argument,
  Composer,
  ScalarOverload,
} from '../definition';
import { aggregate, hosted, refuse, takes } from '../entries';

interface Size {
  readonly name: string;
  readonly least: number;
  readonly most: number;
  /** Absent where it must be given. */
  readonly usual?: number;
}

export interface Family {
  readonly kind: SketchKind;
  /** The type that values are cast to, unless any will do. */
  readonly values?: SqlType;
  /** The parameters before the size. A kind that has some cannot change its size when it is merged. */
  readonly settings?: readonly SqlType[];
  readonly size: Size;
  /** Throws unless the bytes are a sound sketch of this kind. */
  readonly read: (bytes: Uint8Array) => Sketch;
  /** Their arguments are a value or a sketch, and then the parameters. */
  readonly ofValues: () => Accumulator;
  readonly ofSketches: () => Accumulator;
}

export function checkSize({ size: { name, least, most } }: Family, { constant, type }: Argument): void {
  const size = type.kind === 'integer' ? Number(constant ?? NaN) : NaN;
  if (!(size >= least && size <= most))
    refuse(`A sketch's ${name} must be a constant integer from ${least} to ${most}.`);
}

/** The type in which an argument is taken as a sketch. A plain BLOB may be one, as when it comes from a file. */
export function asSketch({ kind }: Family, { type }: Argument): SqlType {
  if (type.sketch && type.sketch !== kind) throw wrongSketch(type.sketch, kind);
  return type.kind === 'blob' ? type : BLOB;
}

/** The types of the parameters, if these can be they. */
function parameters(family: Family, given: readonly Argument[], isMerge: boolean): SqlType[] | undefined {
  const { settings = [], size } = family;
  if (given.length === 0 && (isMerge || size.usual)) return [];
  if (given.length !== settings.length + 1) return undefined;
  if (given.slice(0, -1).some(({ constant, type }) => (constant ?? null) === null || !isNumeric(type)))
    refuse('The parameters of a sketch must be constant numbers.');
  checkSize(family, given[settings.length]);
  return [...settings, INTEGER];
}

function signatureOf(family: Family, isMerge: boolean, applies: (first: SqlType) => boolean) {
  return ([first, ...rest]: readonly Argument[]) => {
    const types = first && applies(first.type) ? parameters(family, rest, isMerge) : undefined;
    const input = types && (isMerge ? asSketch(family, first) : (family.values ?? first.type));
    return input && takes([input, ...types], sketchType(family.kind));
  };
}

/** The parameters of a kind with settings are those that its sketches were made with. */
const merging = ({ kind, settings }: Family): Extract<AggregateOverload, { derive: unknown }>['derive'] => {
  return (_, part, args) => part(`${kind}_merge`, ...(settings ? args.slice(0, 1) : args));
};

function ofElements(family: Family): Accumulator {
  const accumulator = family.ofValues();
  const update: Accumulator['update'] = (emitter, state, [list, ...rest]) =>
    forEachPart(emitter, [list], ([element]) =>
      emitter.f.if(nullFlag(element).isZero(), () => accumulator.update(emitter, state, [notNull(element), ...rest])),
    );
  return { ...accumulator, update };
}

/** `kind_sketch`, which also merges the sketches that it is given, and `kind_merge`. */
export function aggregatesOf(family: Family, usage: string, help: string): AggregateFunction[] {
  const { kind, size, settings } = family;
  const traits = {
    rollUp: { name: `${kind}_merge`, empty: emptySketch(kind) },
    ignoresDuplicates: kind === 'hll' || kind === 'theta',
    isUnsteady: kind === 'quantile',
  };
  const ofSketches = signatureOf(family, true, () => true);
  const ofLists = aggregate(
    `${kind}_sketch_each(list[, ${size.name}])`,
    `\`${kind}_sketch\` of the elements of lists.`,
    [{ signature: signatureOf(family, false, (type) => type.kind === 'list'), accumulate: () => ofElements(family) }],
    traits,
  );
  return [
    aggregate(
      usage,
      help,
      [
        { signature: signatureOf(family, false, ({ sketch }) => !sketch), accumulate: family.ofValues },
        { signature: signatureOf(family, true, ({ sketch }) => !!sketch), derive: merging(family) },
      ],
      traits,
    ),
    ...(family.values ? [] : [ofLists]),
    aggregate(
      `${kind}_merge(sketch${settings ? '' : `[, ${size.name}]`})`,
      `The sketch of all that these were made of. ${settings ? 'Their buckets must be the same' : 'It has the least of their sizes'}.`,
      [
        {
          signature: (args) => (settings && args.length > 1 ? undefined : ofSketches(args)),
          accumulate: family.ofSketches,
        },
      ],
      traits,
    ),
  ];
}

type Part<E> = (name: string, ...args: E[]) => E;

/** The sketch of a group's values, of the elements of its lists, or of its sketches, which is what any BLOB is taken for. */
export const sketchOf = <E>({ kind }: Family, { typeOf }: Composer<E>, part: Part<E>, input: E, ...size: E[]): E =>
  part(`${kind}_${{ blob: 'merge', list: 'sketch_each' }[typeOf(input).kind as string] ?? 'sketch'}`, input, ...size);

interface Estimate {
  /** The arguments between the input and the size, which `finish` gets. */
  readonly before?: readonly SqlType[];
  /** The size and what follows it, which may be left out. */
  readonly more?: readonly SqlType[];
  readonly returns?: SqlType;
  readonly finish?: <E>(compose: Composer<E>, sketch: E, ...before: E[]) => E;
  readonly aliases?: readonly string[];
}

/** One of Druid's aggregates, which works alike on values and on the sketches that rollup has made of them. */
export function estimator(family: Family, usage: string, help: string, estimate: Estimate): AggregateFunction {
  const { before = [], more = [INTEGER], returns = sketchType(family.kind), finish, aliases } = estimate;
  const overload: AggregateOverload = {
    signature([first, ...rest]) {
      if (!first || rest.length < before.length) return undefined;
      if (rest.length > before.length) checkSize(family, rest[before.length]);
      const input = first.type.kind === 'blob' ? asSketch(family, first) : (family.values ?? first.type);
      return takes([input, ...[...before, ...more].slice(0, rest.length)], returns);
    },
    derive(compose, part, [input, ...rest]) {
      const sketch = sketchOf(family, compose, part, input, ...rest.slice(before.length, before.length + 1));
      return finish ? finish(compose, sketch, ...rest.slice(0, before.length)) : sketch;
    },
  };
  return aggregate(usage, help, [overload], { aliases });
}

/** A scalar function of a sketch and some more arguments. */
export const reader = (
  family: Family,
  more: readonly SqlType[],
  returns: SqlType,
  run: (sketch: Sketch, ...args: never[]) => Value,
): ScalarOverload =>
  hosted(
    ([sketch]) => sketch && takes([asSketch(family, sketch), ...more], returns),
    (bytes: Uint8Array, ...args: never[]) => run(family.read(bytes), ...args),
  );
