import { equal, less } from '../../codegen/comparison';
import type { Emitter } from '../../codegen/emitter';
import { fieldWriter } from '../../codegen/fields';
import { rowLayout } from '../../codegen/layout';
import { loadField } from '../../codegen/slots';
import type { Compiled } from '../../codegen/value';
import { factsOfType } from '../../core/facts';
import { compareValues, type Value } from '../../core/values';
import { i32, type I32 } from '../../wasm/expressions';

const MOST_COMPARISONS = 8;

/** Whether a value that is not NULL is among some constants: a few comparisons, or a binary search. */
export function emitMembership(emitter: Emitter, value: Compiled, constants: readonly Value[]): I32 {
  const { f, program } = emitter;
  if (constants.length <= MOST_COMPARISONS) {
    return constants.reduce<I32>(
      (found, constant) => found.or(equal(emitter, value, emitter.constant(constant, value.type))),
      i32(0),
    );
  }
  const { fields, stride } = rowLayout([factsOfType(value.type, false)]);
  const table = program.arena.allocate(constants.length * stride);
  const write = fieldWriter(program.arena.memory, fields[0], program.constants);
  constants.toSorted(compareValues).forEach((constant, i) => write(table + i * stride, constant));

  // Narrows down to the last constant that is not above the value.
  const [first, count] = [f.variable(emitter.parameter(table)), f.variable(emitter.parameter(constants.length))];
  f.while(count.gtU(1), () => {
    const half = f.let(count.shrU(1));
    const middle = f.let(first.add(half.mul(stride)));
    f.set(first, less(emitter, value, loadField(f, middle, fields[0])).select(first, middle));
    f.set(count, count.sub(half));
  });
  return equal(emitter, value, loadField(f, first, fields[0]));
}
