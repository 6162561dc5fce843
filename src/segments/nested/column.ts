/** A nested column between its vectors, its stored stripes and the form that compiled code reads. */
import { checkNesting, childrenOf, isNested } from '../../core/nested';
import type { SqlType } from '../../core/types';
import type { Vector } from '../../core/vector';
import { encodeFlat, flatNulls } from '../flat';
import { align } from '../parts';
import { leafKey, type ColumnStatistics } from '../segment';
import type { Nesting, Stripe } from '../stripe';
import { packLevels } from './runs';
import { assemble } from '../../core/levels/machine';
import { childrenAsked, isList, leavesOf, pathOf, shapeOf, type Node } from '../../core/levels/shape';
import { spread } from './spread';
import { dissect, type Levels, type Term } from '../../core/levels/striping';

export interface LeafStripe extends Levels {
  /** Absent where there are none, or where they were not read. */
  readonly values?: Stripe;
}

export interface StripedColumn {
  /** Its `required` parts are those without a NULL in this segment. */
  readonly shape: Node;
  /** Some or all of the leaves, in the order of the schema. */
  readonly leaves: ReadonlyMap<Node, LeafStripe>;
}

export interface EncodedColumn extends StripedColumn {
  readonly leaves: ReadonlyMap<Node, LeafStripe & { readonly terms: readonly Term[] }>;
  /** Each array of levels as it is stored. */
  readonly packed: ReadonlyMap<Uint8Array, Uint8Array>;
  readonly statistics: ColumnStatistics;
}

function countNulls(vectors: readonly Vector[]): number {
  let count = 0;
  for (const { nulls, length } of vectors) if (nulls) for (let row = 0; row < length; row++) count += nulls[row];
  return count;
}

export function encodeNested(type: SqlType, vectors: readonly Vector[]): EncodedColumn {
  checkNesting(type, 'A column');
  const dissected = dissect(type, vectors, 'fewest');
  const shape = shapeOf(dissected.type);
  const leaves = new Map<Node, LeafStripe & { terms: readonly Term[] }>();
  const packed = new Map<Uint8Array, Uint8Array>();
  const pack = (levels: Uint8Array | undefined, greatest: number): number => {
    if (!levels || packed.has(levels)) return 0;
    const bytes = packLevels(levels, greatest);
    packed.set(levels, bytes);
    return bytes.length;
  };
  const ofLeaves = leavesOf(shape).map((leaf, i) => {
    const { values, ...levels } = dissected.leaves[i];
    const encoded = values.some(({ length }) => length) ? encodeFlat(leaf.type, values) : undefined;
    leaves.set(leaf, { ...levels, values: encoded?.stripe });
    const { min, max, distinctCount = 0, byteCount = 0 } = encoded?.statistics ?? {};
    const levelBytes = levels.terms.reduce(
      (total, term) => total + pack(term.levels, term.greatest),
      pack(levels.repetitions, leaf.repetition),
    );
    return [leafKey(pathOf(leaf)), { min, max, distinctCount, byteCount: byteCount + levelBytes }] as const;
  });
  const byteCount = ofLeaves.reduce((total, [, leaf]) => total + leaf.byteCount, 0);
  const byKey = Object.fromEntries(ofLeaves);
  // The fields of a struct made by `row(…)` have no names to tell them apart.
  const known = Object.keys(byKey).length === ofLeaves.length ? byKey : undefined;
  return { shape, leaves, packed, statistics: { nullCount: countNulls(vectors), byteCount, leaves: known } };
}

/** Assembles a pruned type from the leaves that it needs. Without a column, every row is NULL. */
export function loadNested(type: SqlType, rowCount: number, column?: StripedColumn): Stripe {
  const built = assemble(column?.leaves ?? new Map(), rowCount);
  const parts: [at: number, bytes: Uint8Array][] = [];
  let size = 0;
  const place = ({ buffer, byteOffset, byteLength }: ArrayBufferView): number => {
    const at = size;
    parts.push([at, new Uint8Array(buffer, byteOffset, byteLength)]);
    size = align(at + byteLength);
    return at;
  };

  function layOut(part: SqlType, node: Node | undefined, slotCount: number): Nesting {
    const slots = node && built.get(node);
    if (!isNested(part)) {
      const values = node && part.kind !== 'null' ? column?.leaves.get(node)?.values : undefined;
      const rows = slots && {
        rowCount: slotCount,
        nullCount: slots.nullCount,
        nulls: slots.nulls.subarray(0, slotCount),
      };
      const { bytes, ...stripe } = !values ? flatNulls(part, slotCount) : rows ? spread(values, rows) : values;
      return { kind: 'leaf', at: place(bytes), stripe };
    }
    const nulls = !node ? new Uint8Array(slotCount).fill(1) : slots?.nullCount ? slots.nulls : undefined;
    const presence = { slotCount, nullsAt: nulls && place(nulls.subarray(0, slotCount)) };
    const [fields, nodes] = [childrenOf(part), childrenAsked(node, part)];
    if (!isList({ type: part }))
      return { kind: 'struct', ...presence, children: fields.map(({ type }, i) => layOut(type, nodes[i], slotCount)) };
    const offsets = slots?.offsets?.subarray(0, slotCount + 1) ?? new Int32Array(slotCount + 1);
    return {
      kind: 'list',
      ...presence,
      offsetsAt: place(offsets),
      child: layOut(fields[0].type, nodes[0], offsets[slotCount]),
    };
  }

  const root = layOut(type, column?.shape, rowCount);
  const bytes = new Uint8Array(size);
  for (const [at, part] of parts) bytes.set(part, at);
  const nullCount = column ? (built.get(column.shape)?.nullCount ?? 0) : rowCount;
  return { type, valueCount: rowCount, nullCount, encoding: { kind: 'nested', root }, bytes };
}
