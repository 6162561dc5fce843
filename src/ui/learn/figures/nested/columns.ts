/** A table's stripes, with the place in its record that each entry stands for. */
import type { Lochan, SqlType } from '../../../../client';
import { elementOf, fieldName } from '../../../../core/nested';
import type { Value } from '../../../../core/values';
import { quoteName } from '../../../../sql/names';
import { resultOf } from '../../result';

export const MOST_RECORDS = 8;

/** A field on the way down a record. In a list, `indexes` count from 0, and a list of lists has two. */
export interface Step {
  readonly name: string;
  readonly indexes: readonly number[];
}

interface Place {
  /** As far down as the record goes towards the leaf. */
  readonly steps: readonly Step[];
  /** The field at which it stops short. */
  readonly missing?: string;
}

export interface Entry extends Place {
  /** From 1. */
  readonly record: number;
  readonly value: string | null;
  readonly repetition_level: number;
  readonly definition_level: number;
}

export interface Stripe {
  readonly path: readonly string[];
  readonly field: string;
  /** The lists above the leaf. A repetition level counts them from 1. */
  readonly lists: readonly string[];
  readonly entries: readonly Entry[];
}

interface Leaf extends Pick<Stripe, 'path' | 'lists'> {
  placesIn(value: Value, steps: readonly Step[]): Place[];
}

const stoppedAt = (steps: readonly Step[]): Place[] => {
  const { name, indexes } = steps[steps.length - 1];
  return [{ steps: indexes.length > 0 ? steps : steps.slice(0, -1), missing: indexes.length > 0 ? 'value' : name }];
};

/** In the order of the engine's stripes. A leaf has an entry for each value, and for each branch that ends early. */
function leavesOf(type: SqlType, path: readonly string[], lists: readonly string[]): Leaf[] {
  if (type.kind === 'struct') {
    return type.fields.flatMap((field, index) => {
      const name = fieldName(field, index);
      return leavesOf(field.type, [...path, name], lists).map((leaf) => ({
        ...leaf,
        placesIn: (value, steps) =>
          value === null
            ? stoppedAt(steps)
            : leaf.placesIn((value as readonly Value[])[index], [...steps, { name, indexes: [] }]),
      }));
    });
  }
  if (type.kind !== 'list' && type.kind !== 'map')
    return [{ path, lists, placesIn: (value, steps) => (value === null ? stoppedAt(steps) : [{ steps }]) }];
  return leavesOf(elementOf(type), path, [...lists, path[path.length - 1]]).map((leaf) => ({
    ...leaf,
    placesIn(value, steps) {
      const [items, { name, indexes }] = [(value ?? []) as readonly Value[], steps[steps.length - 1]];
      if (items.length === 0) return stoppedAt(steps);
      return items.flatMap((item, at) => leaf.placesIn(item, steps.with(-1, { name, indexes: [...indexes, at] })));
    },
  }));
}

/** Of the first few records. The levels are the engine's, and the places are found in the records that it assembles. */
export async function readStripes(db: Lochan, table: string, signal: AbortSignal): Promise<Stripe[]> {
  const [records, entries] = await Promise.all([
    resultOf(db, `FROM ${quoteName(table)}`, { signal }, { rowLimit: MOST_RECORDS }),
    db.rows<Entry & { field: string }>(`FROM stripes(${quoteName(table)}) WHERE record <= ${MOST_RECORDS}`, { signal }),
  ]);
  return leavesOf({ kind: 'struct', fields: records.fields }, [], []).map(({ path, lists, placesIn }) => {
    const field = path.join('.');
    const places = records.rows.flatMap((record) => placesIn(record, []));
    const own = entries.filter((entry) => entry.field === field).slice(0, places.length);
    return { path, field, lists, entries: own.map((entry, index) => ({ ...entry, ...places[index] })) };
  });
}

export const spellStep = ({ name, indexes }: Step): string => name + indexes.map((index) => `[${index + 1}]`).join('');

/** What an entry's two levels say, in words. */
export function meaningOf(
  { lists }: Stripe,
  { record, repetition_level: level, steps, missing }: Entry,
): [string, string] {
  const place = steps.map(spellStep).join('.');
  return [
    level === 0 ? `It begins record ${record}.` : `It begins another ${lists[level - 1]}.`,
    missing ? `${place || 'The record'} is there, but has no ${missing}.` : `All of ${place} is there.`,
  ];
}
