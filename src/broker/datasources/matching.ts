/** Matches the columns of incoming rows with a table's, by name. */
import type { StoredColumn } from '../../catalog/dataset';
import { LochanError } from '../../core/errors';
import { checkNesting, isNested } from '../../core/nested';
import { typeName, type Field } from '../../core/types';
import { cast, compose } from '../../plan/compose';
import { columnRef, isNull, literal, type Expr } from '../../plan/expression';
import type { Plan } from '../../plan/logical';
import { outputOf } from '../../plan/traversal';
import type { FieldId } from '../../segments/segment';
import { quoteName } from '../../sql/names';
import type { StatementContext } from '../context';
import { defaultOf } from '../writes/columns';
import type { Relation } from './shape';

/** A plan may have one column more than it has names: the number of events in each row. */
export interface NamedRows {
  readonly plan: Plan;
  readonly names: readonly string[];
}

export const fieldsIn = ({ plan, names }: NamedRows): Field[] => {
  const columns = outputOf(plan);
  return names.map((name, i) => ({ name, type: columns[i].type }));
};

export function newColumns(fields: readonly Field[], nextField: FieldId): StoredColumn[] {
  for (const { name, type } of fields) checkNesting(type, `The column "${name}"`);
  return fields.map(({ name, type }, i) => ({ name, type, field: nextField + i }));
}

/** As a cast, but one value for a multi-value dimension is a list of one, and nothing is flattened or rounded. */
export function converted(value: Expr, { name, type }: Field): Expr {
  const from = value.type;
  if (type.kind === 'list' && !isNested(from) && from.kind !== 'null' && !from.isJson) {
    const list = compose.build(type, [cast(value, type.element)]);
    return compose.when(isNull(value), literal(null, type), list);
  }
  const hasFractions = from.kind === 'double' || from.kind === 'float' || (from.kind === 'decimal' && from.scale > 0);
  const isFlattened = from.kind === 'list' && !isNested(type) && !type.isJson;
  if (!isFlattened && !(hasFractions && type.kind === 'integer')) return cast(value, type);
  const column = quoteName(name);
  const change = isFlattened
    ? `${typeName(type)}[] USING CASE WHEN ${column} IS NOT NULL THEN [${column}] END`
    : typeName(from);
  throw new LochanError(
    'type_mismatch',
    `"${name}" is ${typeName(type)}, and the new rows have ${typeName(from)} for it. Cast them, or change the column: ` +
      `ALTER TABLE … ALTER ${column} TYPE ${change}.`,
  );
}

/** The columns that a write must store: those that it has values for, and those that cannot simply read as NULL. */
export const columnsToStore = (
  columns: readonly StoredColumn[],
  given: readonly (StoredColumn | undefined)[],
): StoredColumn[] =>
  columns.filter((column) => given.includes(column) || column.notNull || column.default !== undefined);

/** The values for `columns`, where `given` names the column for each of the plan's. Its count of events stays last. */
export async function valuesFor(
  columns: readonly StoredColumn[],
  given: readonly (StoredColumn | undefined)[],
  plan: Plan,
  context: StatementContext,
): Promise<Relation> {
  const outputs = outputOf(plan).map(columnRef);
  const values: Expr[] = [];
  for (const column of columns) {
    const position = given.indexOf(column);
    values.push(position < 0 ? await defaultOf(column, context) : converted(outputs[position], column));
  }
  return { plan, values: [...values, ...outputs.slice(given.length)] };
}
