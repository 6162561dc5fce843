import type { Emitter } from '../../codegen/emitter';
import type { Memory } from '../../codegen/memory';
import { bytes, floating, INT32, INT64, integer, nullWhere, type Compiled } from '../../codegen/value';
import { assert, present } from '../../core/errors';
import { clamp, spanOf, within, type Range } from '../../core/facts';
import { layoutOf } from '../../core/values';
import type { Kept } from '../../plan/physical/operators';
import type { Encoding } from '../../segments/stripe';
import type { I32 } from '../../wasm/expressions';
import type { Binding, Scope } from '../pipeline/scope';
import type { LoadedStripe } from './cache';
import type { Hint } from './hints';
import { ascends, type Membership } from './members';

type EncodingOf<Kind extends Encoding['kind']> = Extract<Encoding, { kind: Kind }>;
export type CodedEncoding = EncodingOf<'packed' | 'dictionary'>;

export const isCoded = (encoding: Encoding): encoding is CodedEncoding =>
  encoding.kind === 'packed' || encoding.kind === 'dictionary';

const packedRange = ({ base, step, codeCount }: EncodingOf<'packed'>): Range => [
  base,
  base + step * BigInt(Math.max(0, codeCount - 1)),
];

const spanIn = (encoding: EncodingOf<'packed' | 'plain'>): Range =>
  encoding.kind === 'packed' ? packedRange(encoding) : spanOf([...(encoding.zones as BigInt64Array)]);

/** All that code is specialized to. */
function shapeOf({ encoding, nullCount }: LoadedStripe): string {
  const packing = encoding.kind === 'packed' ? `${encoding.step === 1n}${within(packedRange(encoding), INT32)}` : '';
  return `${encoding.kind}${'width' in encoding ? encoding.width : ''}${nullCount > 0}${packing}`;
}

const shapes = new WeakMap<LoadedStripe, string>();
const ascending = new WeakMap<LoadedStripe, boolean>();

/** A column of a scan. Code is specialized to how it is encoded, and reads the rest from the frame. */
export class ScannedColumn {
  #stripe?: LoadedStripe;
  #shape = '';
  #span?: Range;

  constructor(readonly column: Kept) {}

  get stripe(): LoadedStripe {
    return present(this.#stripe, 'a segment to be current');
  }

  set stripe(stripe: LoadedStripe) {
    this.#stripe = stripe;
    this.#span = undefined;
    let shape = shapes.get(stripe);
    if (shape === undefined) shapes.set(stripe, (shape = shapeOf(stripe)));
    this.#shape = shape;
  }

  /** The current encoding, which the caller knows to be of these kinds. */
  encoding<Kind extends Encoding['kind']>(): EncodingOf<Kind> {
    return this.stripe.encoding as EncodingOf<Kind>;
  }

  /** Ties the code that is being written to the current kind of encoding, and gives that encoding. */
  specialize(emitter: Emitter): Encoding {
    emitter.program.assume(() => this.#shape);
    return this.stripe.encoding;
  }

  /** Where the stripe starts. */
  emitAddress(emitter: Emitter): I32 {
    return emitter.parameter(() => this.stripe.address);
  }

  /** How to test the codes against a set, where they are consecutive integers. Some other rows may pass too. */
  membership(emitter: Emitter, { bitmap, least, size }: Required<Hint>['set']): Membership | undefined {
    const encoding = this.specialize(emitter);
    if (encoding.kind !== 'packed' || encoding.step !== 1n) return undefined;
    return {
      width: encoding.width,
      codes: this.emitAddress(emitter),
      shift: emitter.parameter(() => Number(BigInt.asUintN(32, this.encoding<'packed'>().base - least))),
      size: emitter.parameter(size),
      bitmap: emitter.parameter(bitmap),
      ascends: emitter.program.assume(() => this.#ascends(emitter.program.arena.memory)),
    };
  }

  bind(scope: Scope, row: I32): void {
    const binding = this.at(scope.emitter, row, (emit) => scope.once(this, () => scope.emitter.f.let(emit())));
    scope.bind(this.column.id, { ...binding, inStripe: true });
  }

  /** The value in one row. `named` may keep its code from being loaded twice. */
  at(emitter: Emitter, row: I32, named = (emit: () => I32): I32 => emitter.f.let(emit())): Binding {
    const encoding = this.specialize(emitter);
    const isInteger =
      encoding.kind === 'packed' || (encoding.kind === 'plain' && encoding.zones instanceof BigInt64Array);
    const span = isInteger ? (): Range => (this.#span ??= spanIn(this.encoding())) : undefined;
    if (!isCoded(encoding))
      return { load: () => nullWhere(this.#read(emitter, row), this.#isMasked(emitter, row)), span };
    const code = (): I32 => named(() => this.emitAddress(emitter).element(row, encoding.width));
    const origin = { code, count: () => this.encoding<'packed'>().codeCount + 1, perMorsel: true };
    return { load: () => this.decode(emitter, code()), origins: [origin], span };
  }

  /** The value that a code stands for. */
  decode(emitter: Emitter, code: I32): Compiled {
    const isNull =
      this.stripe.nullCount > 0 ? code.eq(emitter.parameter(() => this.encoding<'packed'>().codeCount)) : undefined;
    return nullWhere(
      this.stripe.encoding.kind === 'packed' ? this.#unpack(emitter, code) : this.#entry(emitter, code),
      isNull,
    );
  }

  #ascends({ wasm }: Memory): boolean {
    const { stripe } = this;
    const { encoding, address, valueCount } = stripe;
    if (encoding.kind !== 'packed' || encoding.width === 1) return false;
    let known = ascending.get(stripe);
    if (known === undefined) {
      const Codes = encoding.width === 2 ? Uint16Array : Uint32Array;
      ascending.set(stripe, (known = ascends(new Codes(wasm.buffer, address, valueCount))));
    }
    return known;
  }

  #range(limits: Range): Range {
    return clamp(present(this.column.range, 'a column of integers'), limits);
  }

  #unpack(emitter: Emitter, code: I32): Compiled {
    const packed = (): EncodingOf<'packed'> => this.encoding();
    const hasStep = packed().step !== 1n;
    if (within(packedRange(packed()), INT32)) {
      const scaled = hasStep ? code.mul(emitter.parameter(() => Number(packed().step))) : code;
      return integer(this.column.type, scaled.add(emitter.parameter(() => Number(packed().base))), this.#range(INT32));
    }
    const scaled = hasStep ? code.toI64U().mul(emitter.longParameter(() => packed().step)) : code.toI64U();
    return integer(this.column.type, scaled.add(emitter.longParameter(() => packed().base)), this.#range(INT64));
  }

  #entry(emitter: Emitter, index: I32): Compiled {
    const { f } = emitter;
    const offsets = f.let(
      emitter.parameter(() => this.stripe.address + this.encoding<'text'>().offsetsAt).add(index.shl(2)),
    );
    const start = f.let(offsets.loadI32());
    const text = emitter.parameter(() => this.stripe.address + this.encoding<'text'>().bytesAt);
    return bytes(this.column.type, text.add(start), offsets.loadI32(4).sub(start));
  }

  #read(emitter: Emitter, row: I32): Compiled {
    const { encoding } = this.stripe;
    const { type } = this.column;
    if (encoding.kind === 'text') return this.#entry(emitter, row);
    assert(encoding.kind === 'plain', 'a plain stripe');
    const address = this.emitAddress(emitter).add(row.mul(encoding.width));
    if (layoutOf(type) === 'f64') return floating(type, address.loadF64());
    if (encoding.width === 8) return integer(type, address.loadI64(), this.#range(INT64));
    return integer(type, { low: address.loadI64(), high: address.loadI64(8) }, this.column.range);
  }

  #isMasked(emitter: Emitter, row: I32): I32 | undefined {
    if (this.stripe.nullCount === 0) return undefined;
    const mask = emitter.parameter(() => this.stripe.address + this.encoding<'plain'>().nullsAt);
    return mask.element(row.shrU(3), 1).shrU(row.and(7)).and(1);
  }
}
