import { rowLayout, type RowField } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import { factsOfType, type Facts } from '../../core/facts';
import { INTEGER } from '../../core/types';
import { STEP_ROWS, type Work } from '../../core/work';
import { Groups } from '../aggregate/groups';
import type { Query } from '../query';
import type { Rows } from '../rows/rows';

export const PARTITION_NUMBER = factsOfType(INTEGER, false);

/** Keys with more combinations than this would crowd the ORDER BY out of the sort's prefix. */
const MOST_COMBINATIONS = 2 ** 22;

export const isWorthNumbering = (keys: readonly Facts[]): boolean =>
  keys.reduce((product, { range }) => product * (range ? Number(range[1] - range[0]) + 1 : Infinity), 1) >
  MOST_COMBINATIONS;

/**
 * Writes the number of its partition into a field of each row, and gives that field with its range. Partitions need
 * only lie together, and a small number sorts much sooner than text does.
 */
export function* numberPartitions(
  query: Query,
  rows: Rows,
  keys: readonly RowField[],
  field: RowField,
): Work<RowField> {
  const { stride } = rows.layout;
  const program = new Program(query);
  const layout = rowLayout([...keys.map(({ facts }) => facts), PARTITION_NUMBER]);
  const { offset } = layout.fields[keys.length];
  const groups = new Groups(query, layout, keys.length, rows.count, program.arena);
  const number = program.define('number', (emitter, from, to, firstFree) => {
    const { f } = emitter;
    const free = f.variable(firstFree);
    f.for(from, to, stride, (row) => {
      const values = keys.map((key) => loadField(f, row, key));
      const group = groups.emitFind(
        emitter,
        values,
        (added) => (f.store(added, free, offset), f.set(free, free.add(1))),
      );
      f.store(row, group.loadI32(offset), field.offset);
    });
    return free;
  });
  let partitions = 0;
  for (const { address, count } of rows.runs) {
    for (let from = 0; from < count; from += STEP_ROWS) {
      partitions = number(address + from * stride, address + Math.min(count, from + STEP_ROWS) * stride, partitions);
      yield* groups.makeRoom();
      yield;
    }
  }
  program.release();
  return { ...field, facts: { ...field.facts, range: [0n, BigInt(partitions)] } };
}
