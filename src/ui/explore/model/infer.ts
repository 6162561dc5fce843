/** A first model, from nothing but a dataset's columns. */
import type { Field, SqlType } from '../../../client';
import { isNumeric } from '../../../core/types';
import { quoteName } from '../../../sql/names';
import type { Definition, Dimension, Measure } from './fields';
import { readFormula } from './formula';
import { inPhrase, SUMMARIES } from './summaries';

/** An integer with no more values than this is shown value by value. */
const FEW_VALUES = 32;

/** Numbers that name something, and that nobody would add up. */
const NAMING = /(^|[ _.])(id|key|code|no|zip|postcode|year|month|weekday)$/i;
const PLACING = /(^|[ _.])(lat|latitude|lon|lng|longitude)$/i;
/** Numbers whose average says more than their sum. */
const LEVELS =
  /(^|[ _.])(age|delay|depth|latency|length|mag|magnitude|percent|price|rate|rating|ratio|score|speed|temp|temperature)([ _.]|$)/i;

const KINDS: Partial<Record<SqlType['kind'], Dimension['kind']>> = {
  null: 'text',
  varchar: 'text',
  uuid: 'text',
  time: 'text',
  boolean: 'boolean',
  date: 'time',
  timestamp: 'time',
  timestamptz: 'time',
};

/** `comment_length` and `commentLength` become "Comment length". */
function labelFor(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})(?=\p{Ll})/gu, (_, a: string, b: string) => `${a} ${b.toLowerCase()}`);
  const label =
    spaced
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .replace(/[_.\s]+/g, ' ')
      .trim() || name;
  return label.replace(/^./u, (first) => first.toUpperCase());
}

/** Undefined for a type that has no values to show, such as BLOB. */
export function toDimension(definition: Definition, whole: SqlType, distinct = Infinity): Dimension | undefined {
  const type = whole.kind === 'list' ? whole.element : whole;
  const kind = isNumeric(type) ? 'number' : KINDS[type.kind];
  const isDiscrete = type.kind === 'integer' && (distinct <= FEW_VALUES || NAMING.test(definition.label));
  const isContinuous = kind === 'time' || (kind === 'number' && !isDiscrete);
  const { sql } = readFormula(definition.formula);
  return kind && { ...definition, sql, kind, type, isList: type !== whole, isContinuous };
}

export function toMeasure(definition: Definition): Measure {
  const { sql, tree } = readFormula(definition.formula);
  const call = tree.kind === 'call' ? tree : undefined;
  const addsUp = !!call && /^(sum|count|count_if|countif)$/.test(call.name) && !call.distinct;
  return { ...definition, sql, addsUp, isAmount: addsUp || /^(approx_)?count(_distinct)?$/.test(call?.name ?? '') };
}

/** The values within a column. `wrap` takes one from each struct of a list. */
function* leavesOf(
  name: string,
  sql: string,
  type: SqlType,
  wrap?: (sql: string) => string,
): Generator<[string, string, SqlType]> {
  if (type.kind === 'struct') {
    for (const field of type.fields.filter((field) => field.name))
      yield* leavesOf(`${name}.${field.name}`, `${sql}.${quoteName(field.name)}`, field.type, wrap);
  } else if (type.kind === 'list' && type.element.kind === 'struct' && !wrap) {
    yield* leavesOf(name, 'item', type.element, (inner) => `list_transform(${sql}, lambda item: ${inner})`);
  } else yield wrap ? [name, wrap(sql), { kind: 'list', element: type }] : [name, sql, type];
}

/** `distinctCounts` are estimates, by column. */
export function inferDimensions(columns: readonly Field[], distinctCounts: ReadonlyMap<string, number>): Dimension[] {
  const dimensions = new Map<string, Dimension>();
  for (const column of columns) {
    for (const [name, formula, type] of leavesOf(column.name, quoteName(column.name), column.type)) {
      const definition = { role: 'dimension', name, label: labelFor(name), formula } as const;
      const dimension = toDimension(definition, type, distinctCounts.get(name));
      if (dimension && !dimensions.has(name)) dimensions.set(name, dimension);
    }
  }
  const rank = ({ name, kind }: Dimension): number => (name === '__time' ? 0 : kind === 'time' ? 1 : 2);
  return [...dimensions.values()].sort((a, b) => rank(a) - rank(b));
}

/** The summary that the list of fields offers. The others are a choice away. */
function usualSummary({ kind, label, type }: Dimension): string | undefined {
  if (kind === 'number' && !NAMING.test(label))
    return PLACING.test(label) ? undefined : LEVELS.test(label) ? 'avg' : 'sum';
  return type.kind === 'uuid' || /(^| )(id|user|customer|visitor|session|author)$/i.test(label)
    ? 'distinct'
    : undefined;
}

export const ROW_COUNT = toMeasure({ role: 'measure', name: 'count', label: 'Count', formula: 'count(*)' });

export function inferMeasures(dimensions: readonly Dimension[]): Measure[] {
  const measures = [ROW_COUNT];
  for (const dimension of dimensions.filter(({ isList }) => !isList)) {
    for (const [id, summary] of Object.entries(SUMMARIES)) {
      if (dimension.kind !== 'number' && !summary.takesText) continue;
      const isAmount = id === 'sum' || !!summary.takesText;
      const formula = summary.formula(dimension.sql);
      measures.push({
        role: 'measure',
        name: `${id}(${dimension.name})`,
        label: summary.label(inPhrase(dimension.label)),
        formula,
        hidden: dimension.hidden || id !== usualSummary(dimension),
        sql: formula,
        isAmount,
        addsUp: id === 'sum',
        of: dimension.name,
      });
    }
  }
  return measures;
}
