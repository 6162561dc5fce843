import { assert } from '../../core/errors';
import type { Grain, MeasureKind } from '../../core/reflection-fields';
import type { Name } from '../../sql/ast';
import { quoteName } from '../../sql/names';
import type { Reflection } from '../catalog/items';

/** A reflection's fields, as the page edits them. A raw one uses `display`; the other kind, the next two. */
export interface Layout {
  type: Reflection['type'];
  display: string[];
  dimensions: { column: string; grain?: Grain }[];
  measures: { column: string; kinds: readonly MeasureKind[] }[];
  sortBy: string[];
  partitionBy: Layout['dimensions'];
  distributeBy: string[];
}

export const emptyLayout = (type: Layout['type']): Layout => ({
  type,
  display: [],
  dimensions: [],
  measures: [],
  sortBy: [],
  partitionBy: [],
  distributeBy: [],
});

/** The lists of fields as SQL, in the form that sys.reflections has them. */
export type FieldLists = Pick<
  Reflection,
  'type' | 'display_columns' | 'dimensions' | 'measures' | 'sort_columns' | 'partition_columns' | 'distribution_columns'
>;

export function listFields(layout: Layout): FieldLists {
  const names = (columns: readonly string[]): string => columns.map(quoteName).join(', ');
  const grained = (fields: Layout['dimensions']): string =>
    fields.map(({ column, grain }) => quoteName(column) + (grain ? ` BY ${grain.toUpperCase()}` : '')).join(', ');
  // Rows can be arranged only by what the reflection keeps.
  const kept = [...layout.display, ...layout.dimensions.map(({ column }) => column)];
  const keptNames = (columns: readonly string[]): string => names(columns.filter((column) => kept.includes(column)));
  return {
    type: layout.type,
    display_columns: names(layout.display),
    dimensions: grained(layout.dimensions),
    measures: layout.measures
      .map(({ column, kinds }) => `${quoteName(column)} (${kinds.join(', ').toUpperCase()})`)
      .join(', '),
    sort_columns: keptNames(layout.sortBy),
    partition_columns: grained(layout.partitionBy.filter(({ column }) => kept.includes(column))),
    distribution_columns: keptNames(layout.distributeBy),
  };
}

export function createStatement(path: string, name: string, fields: FieldLists, replaces = false): string {
  const clauses = {
    DISPLAY: fields.display_columns,
    DIMENSIONS: fields.dimensions,
    MEASURES: fields.measures,
    'DISTRIBUTE BY': fields.distribution_columns,
    'PARTITION BY': fields.partition_columns,
    'LOCALSORT BY': fields.sort_columns,
  };
  const using = Object.entries(clauses).flatMap(([keyword, list]) => (list ? `${keyword} (${list})` : []));
  const kind = fields.type === 'RAW' ? 'RAW' : 'AGGREGATE';
  return `ALTER DATASET ${path} CREATE ${replaces ? 'OR REPLACE ' : ''}${kind} REFLECTION ${quoteName(name)} USING ${using.join(' ')}`;
}

/** The inverse of `listFields`. */
export async function readLayout(fields: FieldLists): Promise<Layout> {
  if (!fields.display_columns && !fields.dimensions && !fields.measures) return emptyLayout(fields.type);
  const { parse } = await import('../../sql/parser');
  const [statement] = parse(createStatement('d', 'r', fields));
  assert(statement.kind === 'alter' && statement.action.kind === 'createReflection', "a reflection's definition");
  const { definition } = statement.action;
  assert(definition.kind !== 'external', 'a reflection with fields');
  const texts = (names: readonly Name[]): string[] => names.map(({ text }) => text);
  return {
    ...emptyLayout(fields.type),
    ...(definition.kind === 'raw'
      ? { display: texts(definition.display) }
      : {
          dimensions: definition.dimensions.map(({ column, grain }) => ({ column: column.text, grain })),
          measures: definition.measures.map(({ column, kinds }) => ({ column: column.text, kinds })),
        }),
    sortBy: texts(definition.localSortBy),
    partitionBy: definition.partitionBy.map(({ column, grain }) => ({ column: column.text, grain })),
    distributeBy: texts(definition.distributeBy),
  };
}
