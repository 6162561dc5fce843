import { Heap } from '../../codegen/arena';
import type { Emitter } from '../../codegen/emitter';
import { rowLayout } from '../../codegen/layout';
import { loadField, storeField } from '../../codegen/slots';
import { factsOfCompiled, type Compiled } from '../../codegen/value';
import { i32, type I32 } from '../../wasm/expressions';
import type { Origin, Scope } from './scope';

/** Past this many combinations of codes, clearing a table for each segment costs more than it saves. */
const MOST_ENTRIES = 1 << 17;
/** For a table that is cleared only once. */
const MOST_LASTING_ENTRIES = 1 << 20;

export const combinationCount = (origins: readonly Origin[]): number =>
  origins.reduce((count, origin) => count * origin.count(), 1);

export const combinedCode = (emitter: Emitter, [first, ...rest]: readonly Origin[]): I32 =>
  rest.reduce((sum, origin) => sum.mul(emitter.parameter(() => origin.count())).add(origin.code()), first.code());

/** Whether a table with an entry for each combination of these codes is small enough. */
export function canMemoize({ emitter }: Scope, origins: readonly Origin[] | undefined): origins is readonly Origin[] {
  return (
    origins !== undefined &&
    origins.length > 0 &&
    emitter.program.assume(
      () =>
        combinationCount(origins) <= (origins.some(({ perMorsel }) => perMorsel) ? MOST_ENTRIES : MOST_LASTING_ENTRIES),
    )
  );
}

/** The current row's entry in a table that starts out zeroed, and is zeroed again whenever its codes change meaning. */
export function memoEntry({ emitter }: Scope, origins: readonly Origin[], stride: number, onClear?: () => void): I32 {
  const { arena, environment } = emitter.program;
  let [table, generation] = [0, 0];
  const base = emitter.parameter(() => {
    // Entries may point at rows and text that the sink has spilled since.
    if (table && generation === environment.heap.generation && !origins.some((origin) => origin.perMorsel))
      return table;
    generation = environment.heap.generation;
    arena.free(table);
    onClear?.();
    return (table = arena.zeroed(combinationCount(origins) * stride));
  });
  return emitter.f.let(base.add(combinedCode(emitter, origins).mul(stride)));
}

/** Runs `compute` only for the first row that has each combination of codes. */
export function memoize(scope: Scope, origins: readonly Origin[], compute: () => Compiled): Compiled {
  const { emitter } = scope;
  const { f } = emitter;
  const heap = new Heap(emitter.program.arena);
  // An entry's layout is known only once the code that fills it has been written.
  const [entry, findEntry] = [f.declare('i32'), f.reserve()];
  let layout = rowLayout([]);
  f.rarely(entry.loadI32().isZero(), () => {
    const value = emitter.retain(compute(), heap);
    layout = rowLayout([factsOfCompiled(value)], 4);
    storeField(f, entry, layout.fields[0], value);
    f.store(entry, i32(1));
  });
  f.fill(findEntry, () =>
    f.set(
      entry,
      memoEntry(scope, origins, layout.stride, () => heap.reset()),
    ),
  );
  const value = loadField(f, entry, layout.fields[0]);
  return value.form === 'bytes' ? { ...value, lasting: false } : value;
}
