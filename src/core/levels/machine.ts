/** The paper's record assembly: a finite state machine with a state for each leaf that is read. */
import type { Node } from './shape';
import type { Levels } from './striping';

export interface Transition {
  /** The state that reads next. One past the last is the end of the record. */
  readonly target: number;
  /** How many nodes of its lineage stay open, from the root down. The others are begun anew. */
  readonly kept: number;
}

function sharedDepth({ lineage: a }: Node, { lineage: b }: Node): number {
  let depth = 0;
  while (depth < a.length && a[depth] === b[depth]) depth++;
  return depth;
}

/**
 * For each leaf, in the order of the schema, and each repetition level that its next entry may have, where to go on.
 * A list that repeats is entered again at its first leaf, but only once the last of its leaves has been read.
 */
export function machineOf(leaves: readonly Node[]): Transition[][] {
  const firstLeaves = new Map<Node, number>();
  return leaves.map((leaf, state) => {
    for (const node of leaf.lineage) if (!firstLeaves.has(node)) firstLeaves.set(node, state);
    const shared = state + 1 < leaves.length ? sharedDepth(leaf, leaves[state + 1]) : 0;
    const barrier = leaf.lineage[shared - 1]?.repetition ?? 0;
    return Array.from({ length: leaf.repetition + 1 }, (_, level) => {
      if (level <= barrier) return { target: state + 1, kept: shared };
      const kept = leaf.lineage.findIndex(({ repetition }) => repetition === level);
      return { target: firstLeaves.get(leaf.lineage[kept]) ?? state, kept };
    });
  });
}

/** What the records have at one node, in Arrow's manner: see `Nesting`. */
export class Slots {
  count = 0;
  nullCount = 0;
  readonly nulls: Uint8Array;
  readonly offsets: Int32Array | undefined;
  readonly slotLevel: number;
  readonly definition: number;

  constructor(
    node: Node,
    capacity: number,
    readonly elements?: Slots,
  ) {
    this.nulls = new Uint8Array(capacity);
    this.offsets = elements && new Int32Array(capacity + 1);
    this.slotLevel = node.slotLevel;
    this.definition = node.definition;
  }
}

interface Reader {
  next: number;
  readonly repetitions: Uint8Array | undefined;
  readonly definitions: Uint8Array;
  readonly lineage: readonly Slots[];
  readonly transitions: readonly Transition[];
}

function run(readers: readonly Reader[], recordCount: number): void {
  for (let record = 0; record < recordCount; record++) {
    for (let state = 0, kept = 0; state < readers.length;) {
      const reader = readers[state];
      const { lineage, repetitions } = reader;
      const level = reader.definitions[reader.next++];
      for (let depth = kept; depth < lineage.length; depth++) {
        const slots = lineage[depth];
        if (level < slots.slotLevel) break;
        if (slots.offsets !== undefined && slots.elements !== undefined)
          slots.offsets[slots.count] = slots.elements.count;
        if (level < slots.definition) {
          slots.nulls[slots.count] = 1;
          slots.nullCount++;
        }
        slots.count++;
      }
      const hasNext = repetitions !== undefined && reader.next < repetitions.length;
      ({ target: state, kept } = reader.transitions[hasNext ? repetitions[reader.next] : 0]);
    }
  }
}

/**
 * Rebuilds the structure of records from the levels of any leaves, given in the order of the schema. The values stay
 * where they are. A node that is left out of the answer has one slot a record, and no NULL.
 */
export function assemble(leaves: ReadonlyMap<Node, Levels>, recordCount: number): Map<Node, Slots> {
  // Leaves that share their levels have the same slots, so the machine reads only the first.
  const firsts = new Map<Uint8Array, Levels & { leaf: Node; definitions: Uint8Array }>();
  for (const [leaf, { definitions, ...rest }] of leaves)
    if (definitions && !firsts.has(definitions)) firsts.set(definitions, { ...rest, leaf, definitions });
  const varying = [...firsts.values()];
  const machine = machineOf(varying.map(({ leaf }) => leaf));
  const built = new Map<Node, Slots>();
  const readers = varying.map(({ leaf, entryCount, repetitions, definitions }, state): Reader => {
    const lineage: Slots[] = [];
    for (let depth = leaf.lineage.length - 1; depth >= 0; depth--) {
      const node = leaf.lineage[depth];
      const elements = node.type.kind === 'struct' ? undefined : lineage[0];
      lineage.unshift(built.get(node) ?? new Slots(node, node.repetition ? entryCount : recordCount, elements));
      built.set(node, lineage[0]);
    }
    return { next: 0, repetitions, definitions, lineage, transitions: machine[state] };
  });
  run(readers, recordCount);
  for (const { offsets, elements, count } of built.values()) if (offsets && elements) offsets[count] = elements.count;
  for (const [leaf, { definitions }] of leaves) {
    const slots = definitions && built.get(firsts.get(definitions)?.leaf ?? leaf);
    if (slots) for (const node of leaf.lineage) if (!built.has(node)) built.set(node, slots);
  }
  return built;
}
