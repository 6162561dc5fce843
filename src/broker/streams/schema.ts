/** Which columns the fields of some events go to, and what types those need. */
import type { StoredColumn, StoredTable } from '../../catalog/dataset';
import { TIME_COLUMN } from '../../catalog/datasource';
import type { EventField, Events } from '../../core/events';
import { isNested } from '../../core/nested';
import { BIGINT, NULL, sameType, TIMESTAMP, type Field, type SqlType } from '../../core/types';
import type { Vector } from '../../core/vector';
import type { ColumnStatistics } from '../../segments/segment';

import { eventFields } from '../datasources/ingest';
import { settled, widen } from './inference';

/** Keys beyond this many are more likely ids than fields. */
const MOST_COLUMNS = 1000;

export interface EventColumn extends Field, Pick<StoredColumn, 'notNull' | 'default'> {
  /** It places the event in a datasource's interval. */
  readonly isTime?: boolean;
  /** It is a datasource's list of plain values, for which a single one will do. */
  readonly isMultiValued?: boolean;
  /** The table has it with a narrower type. */
  readonly isWidened?: boolean;
  readonly isNew?: boolean;
  /** Its type comes from JavaScript's values, which later ones may widen. */
  readonly isInferred?: boolean;
}

export const isVector = (values: EventField['values']): values is Vector => !Array.isArray(values);

function typeFor(known: SqlType, given: readonly EventField[]): SqlType {
  let type = known;
  for (const { values } of given) {
    if (!isVector(values)) for (const value of values) type = widen(type, value);
    else if (type === NULL || (type.kind === 'integer' && values.type.kind === 'double')) type = values.type;
  }
  // A fraction must not cost an integer its digits.
  const isLong = (value: unknown): boolean => typeof value === 'bigint' && !Number.isSafeInteger(Number(value));
  const wouldRound = (): boolean => given.some(({ values }) => !isVector(values) && values.some(isLong));
  if (type.kind !== 'double' || known.kind === 'double' || !wouldRound()) return type;
  return known === NULL ? BIGINT : known;
}

const isMultiValued = (type: SqlType): boolean => type.kind === 'list' && !isNested(type.element);

const exceedsDoubles = ({ min, max, leaves = {} }: Partial<ColumnStatistics>): boolean =>
  [min, max].some((bound) => typeof bound === 'bigint' && !Number.isSafeInteger(Number(bound))) ||
  Object.values(leaves).some(exceedsDoubles);

/** A column that has had only NULLs takes any type. */
function widened({ table }: StoredTable, column: StoredColumn, given: readonly EventField[]): SqlType {
  const mayBeBlank = column.type.kind === 'varchar';
  const isBlank =
    mayBeBlank &&
    table.segments.every(({ statistics, rowCount }) => (statistics[column.field]?.nullCount ?? rowCount) === rowCount);
  const type = settled(typeFor(isBlank ? NULL : column.type, given));
  if (sameType(type, column.type)) return column.type;
  return table.segments.some(({ statistics }) => exceedsDoubles(statistics[column.field] ?? {})) ? column.type : type;
}

/**
 * By name in lower case, the columns that events give or must give. Without a table, those of a new one. A field that
 * has no place is left out.
 */
export function columnsFor(table: StoredTable | undefined, parts: readonly Events[]): Map<string, EventColumn> {
  const given = new Map<string, EventField[]>();
  for (const field of parts.flatMap(({ fields }) => fields)) {
    const key = field.name.toLowerCase();
    if (!given.get(key)?.push(field)) given.set(key, [field]);
  }
  const columns = new Map<string, EventColumn>();
  const known = table ? eventFields(table) : [];
  const own: readonly StoredColumn[] = table && !table.datasource?.ingestion ? table.table.columns : [];
  const stored = new Map(own.map((column) => [column.name, column]));
  for (const { name, type } of known) {
    const [key, column] = [name.toLowerCase(), stored.get(name)];
    const isTime = column && column.field === table?.datasource?.time;
    const notNull = isTime || column?.notNull;
    const fields = given.get(key);
    given.delete(key);
    if (!fields && (!notNull || column?.default !== undefined)) continue;
    const wide = fields && column && table?.inferred?.includes(column.field) ? widened(table, column, fields) : type;
    columns.set(key, {
      name,
      type: wide,
      notNull,
      default: column?.default,
      isTime,
      isWidened: wide !== type,
      isMultiValued: table?.datasource && isMultiValued(wide),
    });
  }
  if (table && !table.discovers && !table.datasource?.discovers) return columns;
  const isDatasource = table ? Boolean(table.datasource) : given.has(TIME_COLUMN);
  for (const [key, fields] of [...given].slice(0, Math.max(0, MOST_COLUMNS - known.length))) {
    const { name, values } = fields[0];
    const isTime = !table && key === TIME_COLUMN;
    const type = isTime ? TIMESTAMP : settled(typeFor(NULL, fields));
    if (name)
      columns.set(key, {
        name,
        type,
        isTime,
        notNull: isTime,
        isNew: true,
        isMultiValued: isDatasource && isMultiValued(type),
        isInferred: !isTime && !isVector(values),
      });
  }
  return columns;
}
