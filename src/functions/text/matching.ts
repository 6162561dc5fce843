/** Compiled code that runs an automaton over the bytes of a text. */
import type { Emitter } from '../../codegen/emitter';
import { asBytes, type Compiled } from '../../codegen/value';
import { i32, type I32 } from '../../wasm/expressions';
import type { FunctionBuilder, Label } from '../../wasm/function';
import { Automaton, EDGES, END_CLASS, ENDED, MATCHED, NO_CHARACTER, TABLED, type Instructions } from './automaton';
import { requiredByte } from './required-byte';

/** A step of a trail is the address of its origins and then its offset in the text. */
const STEP_BYTES = 8;
const LONGEST_TRAIL = 1 << 20;

/** The code point of several bytes that starts at an address, and how many they are. */
function decode(f: FunctionBuilder, at: I32): [character: I32, width: I32] {
  const first = f.let(at.loadU8());
  const width = f.let(first.xor(0xff).shl(24).leadingZeros());
  const character = f.variable(first.and(i32(0x7f).shrU(width)));
  f.for(1, width, 1, (i) => f.set(character, character.shl(6).or(at.add(i).loadU8().and(0x3f))));
  return [character, width];
}

/** Searches one text. Where the automaton cannot, the code jumps to `tooHard`. */
export class Search {
  readonly #automaton: Automaton;
  readonly #edges: I32;
  readonly #required?: number;

  constructor(
    private readonly emitter: Emitter,
    program: Instructions,
    private readonly text: Compiled,
    private readonly tooHard: Label,
    isWhole = false,
  ) {
    this.#automaton = new Automaton(emitter.program.arena, program, isWhole);
    this.#required = requiredByte(program);
    this.#edges = emitter.f.let(emitter.frame.add(emitter.program.reserve(4 * EDGES)));
  }

  /** 1 if there is a match. */
  test(): I32 {
    const { f } = this.emitter;
    const isFound = f.variable(i32(0));
    f.block((end) =>
      this.#run(undefined, () => {
        f.set(isFound, i32(1));
        f.jump(end);
      }),
    );
    return isFound;
  }

  /** 1 if there is a match at or after an offset. `edge` then tells where it and these groups are. */
  find(groups: readonly number[], from?: I32): I32 {
    const { f } = this.emitter;
    const [step, last] = [f.variable(this.#trail()), f.variable(i32(0))];
    this.#run(
      from,
      () => f.set(last, step),
      (cell, at) => {
        f.set(step, step.add(STEP_BYTES));
        f.store(step, cell.loadI32(4));
        f.store(step, at, 4);
      },
    );
    f.if(last, () => this.#readBack(last, [...new Set([0, ...groups])]));
    return f.let(last.ne(0));
  }

  /** The offset of a group's start or end. Both are 0 for a group that took no part. */
  edge(group: number, side: 0 | 1): I32 {
    return this.emitter.f.let(this.#edges.loadI32(8 * group + 4 * side));
  }

  #run(from: I32 | undefined, onMatch: () => void, onStep?: (cell: I32, at: I32) => void): void {
    const { emitter, tooHard } = this;
    const { f, program } = emitter;
    const automaton = this.#automaton;
    const { start, length } = asBytes(this.text);
    const [classes, asked] = [emitter.parameter(automaton.classes), f.let(emitter.frame.add(program.reserve(8)))];
    const [at, row] = [f.variable(from ?? i32(0)), f.variable(emitter.parameter(automaton.start(NO_CHARACTER)))];
    if (from) f.if(from, () => f.set(row, this.#startAfter(f.let(start.add(from).sub(1).loadU8()))));
    const [character, width, id] = [0, 1, 2].map(() => f.declare('i32'));
    const fill = (address: number): number => {
      const { view } = program.arena.memory;
      return automaton.cell(view.getUint32(address, true), view.getInt32(address + 4, true));
    };
    f.block((end) => {
      if (this.#required !== undefined) this.#skipWithout(this.#required, at, end);
      f.loop((again) => {
        f.set(character, start.add(at).loadU8());
        f.set(width, i32(1));
        f.set(id, classes.add(character).loadU8());
        f.rarely(character.shrU(7).or(at.geU(length)), () =>
          f.if(
            at.geU(length),
            () => (f.set(character, i32(NO_CHARACTER)), f.set(id, i32(END_CLASS))),
            () => {
              const [codePoint, byteCount] = decode(f, f.let(start.add(at)));
              f.set(character, codePoint);
              f.set(width, byteCount);
              f.set(id, character.ltU(TABLED).select(classes.add(character.and(TABLED - 1)).loadU8(), i32(0)));
            },
          ),
        );
        const cell = f.variable(row.add(id.shl(3)));
        const next = f.variable(cell.loadI32());
        f.rarely(next.isZero(), () => {
          f.store(asked, row);
          f.store(asked, character, 4);
          f.set(cell, emitter.callBack(fill, asked));
          f.jumpIf(cell.isZero(), tooHard);
          f.set(next, cell.loadI32());
        });
        onStep?.(cell, at);
        f.set(at, at.add(width));
        f.set(row, next);
        f.jumpIf(next.and(MATCHED | ENDED).isZero(), again);
        f.if(next.and(MATCHED), onMatch);
        f.jumpIf(next.and(ENDED), end);
        f.set(row, next.sub(MATCHED));
        f.jump(again);
      });
    });
  }

  /** Jumps to `none` unless a byte stands in the text at or after an offset. Most text takes one round. */
  #skipWithout(byte: number, from: I32, none: Label): void {
    const { f } = this.emitter;
    const { start, length } = asBytes(this.text);
    const [at, wanted] = [f.variable(from), f.let(this.emitter.parameter(byte).splat(1))];
    f.block((found) =>
      f.loop((again) => {
        const here = f.let(start.add(at));
        const [low, high] = [0, 16].map((offset) => here.loadV128(offset).eq(wanted, 1).bitmask());
        const skipped = f.let(low.or(high.shl(16)).trailingZeros());
        f.set(at, at.add(skipped));
        f.jumpIf(at.geU(length), none);
        f.jumpIf(skipped.ltU(32), found);
        f.jump(again);
      }),
    );
  }

  /** Only whether the byte before is a line feed or part of a word matters. */
  #startAfter(byte: I32): I32 {
    const rows = Uint32Array.from({ length: 256 }, (_, before) => this.#automaton.start(before));
    return this.emitter.data(new Uint8Array(rows.buffer)).element(byte, 4);
  }

  /** Room for a step for each byte and the end, after the address that it gives. */
  #trail(): I32 {
    const { emitter } = this;
    const { f, program } = emitter;
    const { length } = asBytes(this.text);
    const [trail, room] = [4, 4].map((size) => f.let(emitter.frame.add(program.reserve(size))));
    f.rarely(length.geU(room.loadI32()), () => {
      f.jumpIf(length.gtU(LONGEST_TRAIL), this.tooHard);
      f.store(room, length.shl(1).add(256));
      f.store(
        trail,
        emitter.callBack((steps) => program.arena.allocate(STEP_BYTES * (steps + 1)), room.loadI32()),
      );
    });
    return trail.loadI32();
  }

  /** Follows a match's thread back to its start. Where it passed an edge several times, the last one counts. */
  #readBack(last: I32, groups: readonly number[]): void {
    const { f } = this.emitter;
    for (const group of groups) for (const side of [0, 4]) f.store(this.#edges, i32(0), 8 * group + side);
    const wanted = f.variable(i32(groups.reduce((bits, group) => bits | (3 << (2 * group)), 0)));
    const [step, thread] = [f.variable(last), f.variable(i32(0))];
    f.loop((again) => {
      const origin = f.let(step.loadI32().add(thread));
      const passed = f.variable(origin.loadI32(4).and(wanted));
      f.while(passed, () => {
        f.store(this.#edges.add(passed.trailingZeros().shl(2)), step.loadI32(4));
        f.set(wanted, wanted.and(passed.xor(-1)));
        f.set(passed, passed.and(passed.sub(1)));
      });
      f.set(thread, origin.loadI32());
      f.set(step, step.sub(STEP_BYTES));
      f.jumpIf(wanted.and(1), again);
    });
  }
}
