import type { Emitter } from '../../codegen/emitter';
import type { Slot } from '../../codegen/slots';
import { asBytes, bytes, type Compiled } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import { NULL, VARCHAR, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { Accumulator } from '../definition';
import { Buffer, FRAME_HEAD } from '../sketches/buffer';

/** Rows wait until they have this many bytes more than the state, so that saving it costs little for each. */
const LEAST_BATCH = 1 << 14;

/** An aggregate in JavaScript. It works on one state at a time, from `open` to `close`. */
export interface Folding {
  /** Empty text stands for the state of no rows. */
  open(saved: string): void;
  add(row: readonly Value[]): void;
  merge(saved: string): void;
  close(): string;
}

/** Keeps a group's state as text, which can travel between leaves, beside the rows that it has yet to take in. */
export function foldingAccumulator(folding: Folding, rowType: SqlType): Accumulator {
  const tell = (emitter: Emitter, step: 'open' | 'add' | 'merge', value: Compiled): void =>
    void emitter.host((given: never) => (folding[step](given), null), [value], NULL, true);
  const asText = (saved: Compiled): Compiled => ({ ...saved, type: VARCHAR });

  function fold(emitter: Emitter, [rows, , saved]: readonly Compiled[], later?: Compiled): Compiled {
    const { f } = emitter;
    const { start, length } = asBytes(rows);
    tell(emitter, 'open', asText(saved));
    const at = f.variable(start);
    f.while(at.sub(start).ltU(length), () => {
      const row = emitter.settle(bytes(rowType, at.add(FRAME_HEAD), at.loadI32()));
      tell(emitter, 'add', row);
      f.set(at, at.add(FRAME_HEAD).add(asBytes(row).length));
    });
    if (later) tell(emitter, 'merge', later);
    return emitter.host(() => folding.close(), [], VARCHAR, false);
  }

  function flush(emitter: Emitter, state: readonly Slot[], later?: Compiled): void {
    const text = asBytes(
      fold(
        emitter,
        state.map((slot) => slot.get()),
        later,
      ),
    );
    const [rows, saved] = [0, 2].map((at) => new Buffer(emitter, state.slice(at)));
    rows.clear();
    saved.clear();
    emitter.f.copy(saved.extend(text.length), text.start, text.length);
  }

  return {
    state: [...Buffer.state, ...Buffer.state],
    result: factsOfType(VARCHAR, false),
    update(emitter, state, [row]) {
      const rows = new Buffer(emitter, state);
      rows.appendFrame(asBytes(row));
      emitter.f.rarely(rows.length.geU(asBytes(state[2].get()).length.add(LEAST_BATCH)), () => flush(emitter, state));
    },
    merge: (emitter, state, other) => flush(emitter, state, fold(emitter, other)),
    finish: (emitter, state) => fold(emitter, state),
  };
}
