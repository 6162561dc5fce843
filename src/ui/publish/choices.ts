/** The filters that a reader makes by clicking or brushing a chart. */
import type { Zone } from '../../core/zones';
import { named, type Dimension } from '../explore/model/fields';
import { zoneFor } from '../explore/queries/conditions';
import type { Source } from '../explore/queries/source';
import { GRAINS, moved, roughMillis, startOf } from '../explore/state/calendar';
import { isBinned } from '../explore/state/looks';
import type { Filter, Split } from '../explore/state/view';

/** Whole days, or less where the data has hardly any. */
async function somePeriod(source: Source, dimension: Dimension, zone: Zone): Promise<Filter | undefined> {
  const span = await source.span(dimension);
  const step = span && [GRAINS.day, GRAINS.hour, GRAINS.minute].find((one) => span[1] - span[0] > 3 * roughMillis(one));
  if (!span || !step) return undefined;
  const [from, to] = span.map((edge) => moved(startOf(edge, step, zone), step, 1, zone));
  return { kind: 'fixed', dimension: dimension.name, from, to };
}

async function someValue({ db, model }: Source, dimension: Dimension, split: Split): Promise<Filter | undefined> {
  const { name, sql } = dimension;
  const query = `SELECT ${sql} AS value FROM ${model.path} WHERE (${sql}) IS NOT NULL LIMIT 1`;
  const row = (await db.rows<{ value: string }>(query)).at(0);
  if (!row) return undefined;
  if (!isBinned(split, dimension)) return { kind: 'values', dimension: name, values: [row.value] };
  return { kind: 'range', dimension: name, from: Number.isFinite(Number(row.value)) ? Number(row.value) : 0 };
}

/**
 * The sets of filters to try, with one for each dimension that is split by. The largest come first, since what covers
 * them covers the others, but they may need too many rows.
 */
export async function choicesIn(source: Source, splits: readonly Split[], zone: Zone): Promise<Filter[][]> {
  const filters: Filter[] = [];
  for (const split of new Map(splits.map((split) => [split.dimension, split])).values()) {
    const dimension = named(source.model.dimensions, split.dimension);
    if (!dimension || dimension.isList) continue;
    const filter = await (dimension.kind === 'time'
      ? somePeriod(source, dimension, zoneFor(dimension, zone))
      : someValue(source, dimension, split));
    if (filter) filters.push(filter);
  }
  const values = filters.filter(({ kind }) => kind === 'values');
  const several = [filters, ...(values.length < filters.length ? [values] : [])].filter(({ length }) => length > 1);
  return [...several, ...filters.map((filter) => [filter])];
}
