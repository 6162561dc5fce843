import { formatValue } from '../core/format';
import { leavesOf, pathOf, shapeOf } from '../core/levels/shape';
import { dissect } from '../core/levels/striping';
import { listType, structType } from '../core/nested';
import { INTEGER, VARCHAR } from '../core/types';
import type { Value } from '../core/values';
import { valueAt, vectorOf } from '../core/vector';
import type { CallSite } from './definition';
import { scalar, takes } from './entries';

const ENTRIES = listType(
  structType([
    { name: 'leaf', type: INTEGER },
    { name: 'field', type: VARCHAR },
    { name: 'entry', type: INTEGER },
    { name: 'value', type: VARCHAR },
    { name: 'repetition_level', type: INTEGER },
    { name: 'definition_level', type: INTEGER },
    { name: 'max_repetition_level', type: INTEGER },
    { name: 'max_definition_level', type: INTEGER },
  ]),
);

function prepare({ args: [{ type }], session }: CallSite): (record: Value) => Value {
  return (record) => {
    const striped = dissect(type, [vectorOf(type, [record])], 'declared');
    return leavesOf(shapeOf(striped.type)).flatMap((leaf, index) => {
      const { entryCount, repetitions, definitions, values } = striped.leaves[index];
      const field = pathOf(leaf).join('.');
      let next = 0;
      return Array.from({ length: entryCount }, (_, entry): Value => {
        const [repetition, definition] = [repetitions?.[entry] ?? 0, definitions?.[entry] ?? 0];
        const hasValue = definition === leaf.definition && values.length > 0;
        const text = hasValue ? formatValue(valueAt(values[0], next++), leaf.type, session.timeZone) : null;
        return [index + 1, field, entry + 1, text, repetition, definition, leaf.repetition, leaf.definition];
      });
    });
  };
}

export const recordLevels = scalar(
  'record_levels(record)',
  'Lists the entries that a value adds to the stripes of its leaves, each with its repetition and definition levels.',
  [
    {
      signature: (args) => (args.length === 1 ? takes([args[0].type], ENTRIES) : undefined),
      takesNulls: true,
      prepare,
    },
  ],
);
