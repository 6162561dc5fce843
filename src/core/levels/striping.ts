/** Splits nested vectors into a stripe for each leaf: the paper's DissectRecord, a column at a time. */
import { assert } from '../errors';
import { childrenOf, withChildren } from '../nested';
import { takeRows } from '../slice';
import type { SqlType } from '../types';
import type { FlatVector, ListVector, StructVector, Vector } from '../vector';

/** A leaf's entries. Leaves whose levels are bound to be equal share one array. */
export interface Levels {
  readonly entryCount: number;
  /** Each is absent where the schema lets it be only 0. */
  readonly repetitions?: Uint8Array;
  readonly definitions?: Uint8Array;
}

/** One of the arrays that add up to definition levels. Leaves share those of the groups that they share. */
export interface Term {
  readonly levels: Uint8Array;
  readonly greatest: number;
}

interface Summed extends Levels {
  /** The levels in the innermost list, and then 1 or 0 for each part below it that may be NULL. */
  readonly terms: readonly Term[];
}

interface DissectedLeaf extends Summed {
  /** Those of the entries that have the greatest definition level. */
  readonly values: readonly FlatVector[];
}

/** The entries that every leaf below some node starts from. */
interface Entries extends Summed {
  /** For each vector, the row that each of its entries has reached, or -1 for one that met a NULL or an empty list. */
  readonly rows: readonly Int32Array[];
  /** The levels so far. An entry that has ended keeps a lower definition level. */
  readonly repetition: number;
  readonly definition: number;
}

function meetsNull({ rows }: Entries, vectors: readonly Vector[]): boolean {
  return vectors.some(({ nulls }, v) => {
    const reached = rows[v];
    if (nulls) for (let i = 0; i < reached.length; i++) if (reached[i] >= 0 && nulls[reached[i]]) return true;
    return false;
  });
}

/** Ends the entries that are NULL, and gives the others one more definition level. */
function passNulls(entries: Entries, vectors: readonly Vector[]): Entries {
  const definition = entries.definition + 1;
  const definitions = entries.definitions?.slice() ?? new Uint8Array(entries.entryCount);
  const levels = new Uint8Array(entries.entryCount);
  let first = 0;
  const rows = entries.rows.map((before, v) => {
    const { nulls } = vectors[v];
    const after = nulls ? before.slice() : before;
    for (let i = 0, at = first; i < after.length; i++, at++) {
      if (after[i] < 0) continue;
      if (nulls !== undefined && nulls[after[i]]) after[i] = -1;
      else {
        definitions[at] = definition;
        levels[at] = 1;
      }
    }
    first += after.length;
    return after;
  });
  return { ...entries, rows, definitions, definition, terms: [...entries.terms, { levels, greatest: 1 }] };
}

function countElements(rows: Int32Array, offsets: Int32Array): number {
  let count = 0;
  for (let i = 0; i < rows.length; i++) count += (rows[i] >= 0 && offsets[rows[i] + 1] - offsets[rows[i]]) || 1;
  return count;
}

/** Makes an entry of each element. The first keeps its list's repetition level, and the others repeat at this one. */
function enterLists(entries: Entries, lists: readonly ListVector[]): Entries {
  const [repetition, definition] = [entries.repetition + 1, entries.definition + 1];
  const rows = entries.rows.map((before, v) => new Int32Array(countElements(before, lists[v].offsets)));
  const entryCount = rows.reduce((count, { length }) => count + length, 0);
  const repetitions = new Uint8Array(entryCount).fill(repetition);
  const definitions = new Uint8Array(entryCount).fill(definition);
  const { repetitions: outerRepetitions, definitions: outerDefinitions } = entries;
  for (let v = 0, outer = 0, first = 0; v < lists.length; first += rows[v++].length) {
    const [before, after, { offsets }] = [entries.rows[v], rows[v], lists[v]];
    for (let i = 0, at = 0; i < before.length; i++, outer++) {
      const row = before[i];
      repetitions[first + at] = outerRepetitions ? outerRepetitions[outer] : 0;
      if (row >= 0 && offsets[row] < offsets[row + 1]) {
        for (let element = offsets[row]; element < offsets[row + 1];) after[at++] = element++;
      } else {
        definitions[first + at] = outerDefinitions ? outerDefinitions[outer] : 0;
        after[at++] = -1;
      }
    }
  }
  return {
    entryCount,
    rows,
    repetitions,
    definitions,
    repetition,
    definition,
    terms: [{ levels: definitions, greatest: definition }],
  };
}

/**
 * Gives the leaves in the order of the schema, and the type that their levels follow: a part is `required` in it only if
 * it has no NULL. Such a part keeps a definition level where `levels` is 'declared' and its type allows NULL.
 */
export function dissect(
  type: SqlType,
  vectors: readonly Vector[],
  levels: 'declared' | 'fewest',
): { type: SqlType; leaves: DissectedLeaf[] } {
  const leaves: DissectedLeaf[] = [];

  function visit(part: SqlType, parts: readonly Vector[], outer: Entries): SqlType {
    const required = (levels === 'fewest' || part.required === true) && !meetsNull(outer, parts);
    const entries = required ? outer : passNulls(outer, parts);
    const children = childrenOf(part).map(({ name, type }, i) => {
      const layout = part.kind === 'struct' ? 'struct' : 'list';
      assert(
        parts.every((vector) => vector.layout === layout),
        "vectors of their column's type",
      );
      const [lists, structs] = [parts as readonly ListVector[], parts as readonly StructVector[]];
      return layout === 'struct'
        ? {
            name,
            type: visit(
              type,
              structs.map(({ children }) => children[i]),
              entries,
            ),
          }
        : {
            name,
            type: visit(
              type,
              lists.map(({ child }) => child),
              enterLists(entries, lists),
            ),
          };
    });
    if (children.length === 0) {
      const { entryCount, repetitions, definitions, terms, rows } = entries;
      const values = part.kind === 'struct' ? [] : parts.map((vector, v) => takeRows(vector as FlatVector, rows[v]));
      leaves.push({ entryCount, repetitions, definitions, terms, values });
    }
    return { ...withChildren(part, children), required };
  }

  const rows = vectors.map(({ length }) => new Int32Array(length).map((_, row) => row));
  const entryCount = vectors.reduce((count, { length }) => count + length, 0);
  return { type: visit(type, vectors, { entryCount, rows, repetition: 0, definition: 0, terms: [] }), leaves };
}
