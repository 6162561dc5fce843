/** The functions of regular expressions as compiled code, for where the pattern and what follows it are constants. */
import { copyBytes } from '../../codegen/bytes';
import type { Emitter } from '../../codegen/emitter';
import { asBytes, boolean, bytes, type Bytes, type Compiled } from '../../codegen/value';
import { ready } from '../../codegen/views';
import { listType } from '../../core/nested';
import { VARCHAR } from '../../core/types';
import { encodeText } from '../../core/utf8';
import { i32, type I32 } from '../../wasm/expressions';
import type { Label } from '../../wasm/function';
import { listOf } from '../lists/rearranging';
import type { Instructions } from './automaton';
import { skipCharacters, slice } from './characters';
import { Search } from './matching';

/** Gives a function's result, or jumps to `tooHard`. */
export type Code = (emitter: Emitter, text: Compiled, tooHard: Label) => Compiled;

export const LAST_GROUP = 9;

/** Longer results are left to the general implementation, which limits them. */
const LONGEST_RESULT = 1 << 20;
/** What `copyBytes` may write past its end. */
const COPY_SLACK = 16;

export const testCode =
  (program: Instructions, isWhole: boolean): Code =>
  (emitter, text, tooHard) =>
    boolean(new Search(emitter, program, text, tooHard, isWhole).test());

export const extractCode =
  (program: Instructions, group: number): Code =>
  (emitter, text, tooHard) => {
    const search = new Search(emitter, program, text, tooHard);
    const isFound = search.find([group]);
    const [from, to] = ([0, 1] as const).map((side) => isFound.select(search.edge(group, side), i32(0)));
    return slice(text, from, to);
  };

/** A list of one group of every match, or of the text between the matches. An empty match or group is too hard. */
export const matchesCode =
  (program: Instructions, wanted: number | 'between'): Code =>
  (emitter, text, tooHard) => {
    const [{ f }, { length }] = [emitter, asBytes(text)];
    f.jumpIf(length.gtU(LONGEST_RESULT / 8), tooHard);
    const search = new Search(emitter, program, text, tooHard);
    const [edges, count, from] = [emitter.allocate(length.add(1).shl(3)), f.variable(i32(0)), f.variable(i32(0))];
    const add = (start: I32, end: I32): void => {
      f.store(edges.add(count.shl(3)), start);
      f.store(edges.add(count.shl(3)), end, 4);
      f.set(count, count.add(1));
    };
    const group = wanted === 'between' ? 0 : wanted;
    f.block((done) =>
      f.loop((again) => {
        f.jumpIf(search.find([group], from).isZero(), done);
        const [start, end] = [search.edge(group, 0), search.edge(group, 1)];
        f.jumpIf(start.eq(end), tooHard);
        if (wanted === 'between') add(from, start);
        else add(start, end);
        f.set(from, search.edge(0, 1));
        f.jump(again);
      }),
    );
    if (wanted === 'between') add(from, length);
    return listOf(emitter, listType(VARCHAR), count, (i) =>
      ready(slice(text, edges.add(i.shl(3)).loadI32(), edges.add(i.shl(3)).loadI32(4))),
    );
  };

/** `pieces` are text as it stands and the numbers of groups. */
export const replaceCode =
  (program: Instructions, pieces: readonly (string | number)[], isGlobal: boolean): Code =>
  (emitter, text, tooHard) => {
    const { f } = emitter;
    const { start, length } = asBytes(text);
    const search = new Search(emitter, program, text, tooHard);
    const [result, written, room, copied, from, lastEnd] = [0, 0, 0, 0, 0, -1].map((first) => f.variable(i32(first)));
    const append = (piece: Bytes): void => {
      const end = f.let(written.add(piece.length));
      f.if(end.gtU(room), () => {
        f.jumpIf(end.gtU(LONGEST_RESULT), tooHard);
        f.set(room, end.add(written).add(length));
        const larger = emitter.allocate(room.add(COPY_SLACK));
        copyBytes(f, larger, result, written);
        f.set(result, larger);
      });
      copyBytes(f, result.add(written), piece.start, piece.length);
      f.set(written, end);
    };
    const partOf = (piece: string | number): Bytes => {
      if (typeof piece === 'number') return asBytes(slice(text, search.edge(piece, 0), search.edge(piece, 1)));
      return { start: emitter.data(encodeText(piece)), length: i32(encodeText(piece).length) };
    };
    const groups = pieces.filter((piece) => typeof piece === 'number');

    f.block((done) =>
      f.loop((again) => {
        f.jumpIf(search.find(groups, isGlobal ? from : undefined).isZero(), done);
        const [first, end] = [search.edge(0, 0), search.edge(0, 1)];
        // An empty match right after another does not count.
        f.if(end.ne(lastEnd), () => {
          append(asBytes(slice(text, copied, first)));
          for (const piece of pieces) if (piece !== '') append(partOf(piece));
          f.set(copied, end);
          f.set(lastEnd, end);
        });
        if (!isGlobal) return;
        f.set(from, end);
        f.jumpIf(first.ne(end), again);
        f.set(from, end.add(emitter.call(skipCharacters, start.add(end), length.sub(end), i32(1))));
        f.jumpIf(end.ltU(length), again);
      }),
    );
    return emitter.choose(VARCHAR, (give) => {
      f.if(lastEnd.lt(0), () => give(bytes(VARCHAR, start, length)));
      append(asBytes(slice(text, copied, length)));
      give(bytes(VARCHAR, result, written));
    });
  };
