import { LochanError } from '../core/errors';
import { eitherFacts, factsOfType, factsOfValue, type Facts } from '../core/facts';
import type { SqlType } from '../core/types';
import { layoutOf, type Value } from '../core/values';
import { f64, i32, type Expressions, type I32, type I64, type ValueType } from '../wasm/expressions';
import type { Fragment, FunctionBuilder } from '../wasm/function';
import type { Arguments } from '../wasm/module';
import { CURSOR, LIMIT, type Heap } from './arena';
import { copyBytes } from './bytes';
import { fieldReader, fieldWriter, type FieldReader } from './fields';
import { rowLayout, type RowField } from './layout';
import type { Program } from './program';
import type { Routine } from './routine';
import type { Callback } from './runtime';
import { loadField, localSlot, settle, storeField, type Slot } from './slots';
import { TextWindow } from './text-window';
import {
  anyNull,
  boolean,
  bytes,
  factsOfCompiled,
  floating,
  integer,
  notNull,
  nullWhere,
  type Compiled,
} from './value';

/** What spares the adapter converting an argument for each row. */
interface HostArgument {
  readonly constant?: Value;
  readonly inStripe?: boolean;
  /** It is text, and is wanted as the bytes that it lies in. */
  readonly isRaw?: boolean;
}

/** Gives 1 where a value makes the callback fail, and otherwise 0. */
const tellingFailure =
  (callback: Callback): Callback =>
  (argument) => {
    try {
      callback(argument);
      return 0;
    } catch (error) {
      if (error instanceof LochanError && ['conversion', 'overflow', 'invalid_argument'].includes(error.code)) return 1;
      throw error;
    }
  };

/** Writes one function of a program, in terms of SQL values. */
export class Emitter {
  /** Within `orNull`: leaves it with NULL. */
  #giveUp?: () => void;

  constructor(
    readonly program: Program,
    readonly f: FunctionBuilder,
    readonly frame: I32,
  ) {}

  /** An address or a count that is not built into the code. A function is asked again on `Program.refresh`. */
  parameter(value: number | (() => number)): I32 {
    const { memory } = this.program.arena;
    const offset = this.program.reserve(4, (address) => {
      const current = typeof value === 'number' ? value : value();
      memory.view.setUint32(address, current, true);
    });
    return this.#fromFrame(() => this.f.let(this.frame.loadI32(offset)));
  }

  longParameter(value: bigint | (() => bigint)): I64 {
    const { memory } = this.program.arena;
    const offset = this.program.reserve(8, (address) => {
      const current = typeof value === 'bigint' ? value : value();
      memory.view.setBigInt64(address, current, true);
    });
    return this.#fromFrame(() => this.f.let(this.frame.loadI64(offset)));
  }

  /** What the frame holds is loaded once, except by code that must spare locals. */
  #fromFrame<T>(load: () => T): T {
    return this.f.isApart ? load() : this.f.atEntry(load);
  }

  /** The address of a copy of some constant bytes. */
  data(content: Uint8Array): I32 {
    return this.parameter(this.program.arena.copyIn(content));
  }

  /** A literal. It is read from the frame, so queries that differ only in literals share their code. */
  constant(value: Value, type: SqlType): Compiled {
    if (value === null) return this.null(type);
    if (typeof value === 'boolean') return boolean(i32(Number(value)));
    const { fields, stride } = rowLayout([factsOfValue(value, type)]);
    const { arena } = this.program.environment;
    const heap = this.program.constants;
    const image = heap.allocate(stride);
    fieldWriter(arena.memory, fields[0], heap)(image, value);
    const offset = this.program.reserve(stride, (address) =>
      arena.memory.bytes.copyWithin(address, image, image + stride),
    );
    return this.#fromFrame(() => loadField(this.f, this.frame, { ...fields[0], offset }));
  }

  null(type: SqlType): Compiled {
    const [layout, zero] = [layoutOf(type), i32(0)];
    if (layout === 'bytes') return { type, form: 'bytes', start: zero, length: zero, lasting: true, isNull: i32(1) };
    return nullWhere(layout === 'f64' ? floating(type, f64(0)) : integer(type, zero, [0n, 0n]), i32(1));
  }

  slot(facts: Facts): Slot {
    return localSlot(this.f, facts);
  }

  /** Evaluates the parts of a value here, once. */
  settle(value: Compiled): Compiled {
    return settle(this.f, value);
  }

  /** A value that branching code decides. `body` calls `give` once on every path; that ends the path. */
  choose(type: SqlType, body: (give: (value: Compiled) => void) => void): Compiled {
    const { f } = this;
    const outcomes: { place: Fragment; value: Compiled }[] = [];
    f.block((end) =>
      body((value) => {
        outcomes.push({ place: f.reserve(), value });
        f.jump(end);
      }),
    );
    // Only now is it known which form holds every outcome.
    const slot = this.slot(
      eitherFacts(
        type,
        outcomes.map(({ value }) => factsOfCompiled(value)),
      ),
    );
    for (const { place, value } of outcomes) f.fill(place, () => slot.set(value));
    const result = slot.get();
    const lasting = outcomes.every(({ value }) => value.form === 'bytes' && value.lasting);
    return result.form === 'bytes' ? { ...result, lasting } : result;
  }

  /** NULL where any argument is; otherwise what `body` makes of them. */
  unlessNull(type: SqlType, args: readonly Compiled[], body: (args: readonly Compiled[]) => Compiled): Compiled {
    const isNull = anyNull(args);
    if (!isNull) return this.settle(body(args));
    return this.choose(type, (give) => {
      this.f.if(isNull, () => give(this.null(type)));
      give(body(args.map(notNull)));
    });
  }

  /** What `body` computes, or NULL where that would end the query for the sake of a value. */
  orNull(type: SqlType, body: () => Compiled): Compiled {
    const outer = this.#giveUp;
    return this.choose(type, (give) => {
      this.f.block((failed) => {
        this.#giveUp = () => this.f.jump(failed);
        give(body());
        this.#giveUp = outer;
      });
      give(this.null(type));
    });
  }

  call<Parameters extends readonly ValueType[], Result extends ValueType>(
    routine: Routine<Parameters, Result>,
    ...args: Arguments<Parameters>
  ): Expressions[Result] {
    this.program.routines.add(routine);
    return this.f.call(
      this.program.module.import(routine.name, routine.parameters, routine.result),
      args,
      routine.result,
    );
  }

  callBack(callback: Callback, argument: I32 = i32(0)): I32 {
    const index = this.program.callbacks.push(callback) - 1;
    return this.f.call(this.program.module.import('callback', ['i32', 'i32'], 'i32'), [i32(index), argument], 'i32');
  }

  /** The adapter to TypeScript: calls `run` on JavaScript values. Its result must be a value of `returns`. */
  host(
    run: (...args: never[]) => Value,
    args: readonly Compiled[],
    returns: SqlType,
    nullable: boolean,
    known: readonly HostArgument[] = [],
  ): Compiled {
    const { f, program } = this;
    const { memory } = program.arena;
    program.mayBeSlow ||= returns.kind !== 'null';
    const { fields, stride } = rowLayout([factsOfType(returns, nullable), ...args.map(factsOfCompiled)]);
    const row = f.let(this.frame.add(program.reserve(stride)));
    args.forEach((arg, i) => storeField(f, row, fields[i + 1], arg));

    const write = fieldWriter(memory, fields[0], program.scratch);
    const readers = fields.slice(1).map((field, i) => this.#readerOf(field, known[i] ?? {}));
    const values: Value[] = readers.map(() => null);
    const callback = (address: number): void => {
      for (let i = 0; i < readers.length; i++) values[i] = readers[i](address);
      write(address, run(...(values as never[])));
    };
    if (this.#giveUp) f.rarely(this.callBack(tellingFailure(callback), row), this.#giveUp);
    else this.callBack(callback, row);
    const result = loadField(f, row, fields[0]);
    return result.form === 'bytes' ? { ...result, lasting: false } : result;
  }

  #readerOf(field: RowField, { constant, inStripe, isRaw }: HostArgument): FieldReader {
    const { memory } = this.program.arena;
    const word = (row: number, at: number): number => memory.view.getUint32(row + field.offset + at, true);
    if (isRaw) return (row) => memory.bytes.subarray(word(row, 0), word(row, 0) + word(row, 4));
    // An array is read anew each time, since the function may change it.
    if (constant !== undefined && typeof constant !== 'object') return () => constant;
    if (!inStripe || field.facts.type.kind !== 'varchar' || field.facts.nullable) return fieldReader(memory, field);
    const window = new TextWindow(memory);
    this.program.reserve(0, () => window.forget());
    return (row) => window.read(word(row, 0), word(row, 4));
  }

  /** Ends the query where `condition` holds, with an error made from the JavaScript values of `args`. */
  failIf(condition: I32, args: readonly Compiled[], makeError: (...args: never[]) => Error): void {
    this.f.rarely(condition, () => {
      if (this.#giveUp) return this.#giveUp();
      const raise = (...values: never[]): never => {
        throw makeError(...values);
      };
      this.host(raise, args, { kind: 'null' }, false);
      this.f.unreachable();
    });
  }

  /** Room for text that lasts until the batch ends, or as long as `heap` does. */
  allocate(byteCount: I32, heap: Heap = this.program.scratch): I32 {
    const { f } = this;
    const [state, size] = [this.parameter(heap.address), f.let(byteCount)];
    const start = f.variable(state.loadI32(CURSOR));
    f.rarely(size.geU(state.loadI32(LIMIT).sub(start)), () =>
      f.set(
        start,
        this.callBack((count) => heap.refill(count), size),
      ),
    );
    f.store(state, start.add(size), CURSOR);
    return f.let(start);
  }

  /** The same value, safe to keep: text is copied to `heap` unless it lasts as long as the query already. */
  retain(value: Compiled, heap: Heap = this.program.environment.heap): Compiled {
    if (value.form !== 'bytes' || value.lasting) return value;
    const length = this.f.let(value.isNull?.select(i32(0), value.length) ?? value.length);
    const start = this.allocate(length, heap);
    copyBytes(this.f, start, value.start, length);
    return {
      ...bytes(value.type, start, length),
      isNull: value.isNull,
      lasting: heap === this.program.environment.heap,
    } as Compiled;
  }
}
