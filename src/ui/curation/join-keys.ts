/** Suggests the columns on which a result and a dataset join, from samples of their values and from their names. */
import type { Field } from '../../client';
import { typeName } from '../../core/types';
import { quoteName } from '../../sql/names';
import type { Column, Dataset } from '../catalog/items';
import { HELD } from '../results/whole';

export interface KeyPair {
  readonly left: number;
  readonly right: string;
}

export interface Suggestion extends KeyPair {
  /** The share of the result's sampled values that the dataset's sample has. */
  readonly found: number;
}

type Ask = <Row>(sql: string) => Promise<Row[]>;

const MOST_COLUMNS = 24;
const MOST_SUGGESTED = 3;
const LEFT_ROWS = 2000;
const RIGHT_ROWS = 50_000;

/** Types of one family compare without a cast. */
export function familyOf(type: string): string {
  if (/^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(.*\)|FLOAT|DOUBLE)$/.test(type)) return 'number';
  return /^(DATE|TIMESTAMP.*)$/.test(type) ? 'time' : type;
}

const canBeKey = (type: string): boolean => /^(\w+INT|U?INTEGER|DECIMAL\(\d+,0\)|VARCHAR|UUID|DATE)$/.test(type);

const bare = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** From 0 to 1. `customer_id` is like the `id` of `customers`, and two columns named `id` are hardly alike. */
function likeness(left: string, right: string, dataset: string): number {
  const [a, b, owner] = [bare(left), bare(right), bare(dataset).replace(/(ie|e)?s$/, '')];
  if (a === b) return a === 'id' ? 0.4 : 0.8;
  if (owner && a.startsWith(owner) && a.endsWith(b)) return 1;
  return a.endsWith(b) || b.endsWith(a) ? 0.3 : 0;
}

/** The columns of a sample as rows of `place` and `value`, with how often each comes. */
const melted = (sample: string, columns: readonly (readonly [place: number, sql: string])[]): string =>
  `SELECT place, value, count(*) AS count FROM (
     SELECT unnest([${columns.map(([place]) => place)}]) AS place, unnest([${columns.map(([, sql]) => `CAST(${sql} AS VARCHAR)`)}]) AS value
     FROM ${sample}
   ) WHERE value IS NOT NULL GROUP BY ALL`;

/** The best come first. `ask` runs SQL in which `HELD` is the result. */
export async function suggestKeys(
  fields: readonly Field[],
  dataset: Pick<Dataset, 'path' | 'short_name' | 'columns'>,
  ask: Ask,
): Promise<Suggestion[]> {
  const own = fields.map(({ name, type }) => ({ name, type: typeName(type) }));
  type Keyed = Pick<Column, 'name' | 'type'>;
  const likest = (columns: readonly Keyed[], others: readonly Keyed[]): number[] => {
    const names = new Set(others.map(({ name }) => bare(name)));
    const rank = (place: number): number =>
      Number(names.has(bare(columns[place].name)) || /(id|key|code)$/i.test(columns[place].name));
    return [...columns.keys()]
      .filter((place) => canBeKey(columns[place].type))
      .sort((a, b) => rank(b) - rank(a))
      .slice(0, MOST_COLUMNS);
  };
  const [lefts, rights] = [likest(own, dataset.columns), likest(dataset.columns, own)];
  if (lefts.length === 0 || rights.length === 0) return [];
  const overlaps = await ask<{ left: number; right: number; found: number; repeats: number; shared: number }>(
    `WITH own AS (${melted(
      `(FROM ${HELD} LIMIT ${LEFT_ROWS})`,
      lefts.map((place) => [place, `#${place + 1}`]),
    )}),
       other AS (${melted(
         `(FROM ${dataset.path} LIMIT ${RIGHT_ROWS})`,
         rights.map((place) => [place, quoteName(dataset.columns[place].name)]),
       )})
     SELECT own.place AS "left", other.place AS "right", sum(own.count) / any_value(total) AS found,
       least(avg(own.count), avg(other.count)) AS repeats, count(*) AS shared
     FROM (SELECT *, sum(count) OVER (PARTITION BY place) AS total FROM own) AS own JOIN other USING (value) GROUP BY ALL`,
  );
  const scored = lefts.flatMap((left) =>
    rights.map((right) => {
      const [a, b] = [own[left], dataset.columns[right]];
      const {
        found = 0,
        repeats = 1,
        shared = 0,
      } = overlaps.find((one) => one.left === left && one.right === right) ?? {};
      const alike = likeness(a.name, b.name, dataset.short_name);
      // Small numbers meet by chance, and so do a few common words. A key is unique on one side.
      const trust =
        (familyOf(a.type) === 'number' && alike === 0 ? 0.2 : 1) * (shared > 1 ? 1 : 0.5) * (0.5 + 0.5 / repeats);
      return { left, right: b.name, found, score: found * trust + alike * (found > 0 ? 0.6 : 0.35) };
    }),
  );
  const ranked = scored.sort((a, b) => b.score - a.score);
  return ranked.filter(({ score }) => score >= Math.max(0.15, ranked[0].score / 2)).slice(0, MOST_SUGGESTED);
}
