/** Events as batches of a table's types, with the reason for each event that does not fit. */
import type { Events, EventField } from '../../core/events';
import { toPlain } from '../../core/rows';
import { didYouMean } from '../../core/suggest';
import { BIGINT, sameType } from '../../core/types';
import { valueAt, type Batch, type Vector } from '../../core/vector';
import { formatValue } from '../../core/format';
import type { StatementContext } from '../context';
import { collectValues } from '../rows';
import { defaultOf } from '../writes/columns';
import { project, runDirectly } from '../writes/plans';
import { isVector, type EventColumn } from './schema';
import { vectorFor } from './vectors';

/** Only an event's first fault is kept. */
type Reject = (row: number, reason: string) => void;

/** The years 1 to 9999, in microseconds. */
const [EARLIEST, LATEST] = [-62_135_596_800_000_000n, 253_402_300_799_999_999n];

const plainValues = ({ values }: EventField): readonly unknown[] =>
  isVector(values)
    ? Array.from({ length: values.length }, (_, row) => toPlain(valueAt(values, row), values.type))
    : values;

/** The values of fields whose names differ only in case. */
function merged(fields: readonly EventField[], count: number, reject: Reject): readonly unknown[] {
  if (fields.length === 1) return plainValues(fields[0]);
  const values = new Array<unknown>(count).fill(undefined);
  for (const field of fields) {
    plainValues(field).forEach((value, row) => {
      if (value === undefined) return;
      if (values[row] !== undefined) reject(row, `"${field.name}" is given twice`);
      values[row] = value;
    });
  }
  return values;
}

async function withDefaults(
  column: EventColumn,
  values: readonly unknown[],
  context: StatementContext,
): Promise<unknown[]> {
  const count = values.filter((value) => value === undefined).length;
  const range = {
    kind: 'range',
    column: context.planContext.newColumn('row', BIGINT),
    start: 0n,
    step: 1n,
    count,
  } as const;
  const plan = project(range, [await defaultOf({ ...column, field: 0 }, context)], context);
  const defaults = await collectValues(runDirectly(plan, context));
  let next = 0;
  return values.map((value) => (value === undefined ? toPlain(defaults[next++][0], column.type) : value));
}

function checkRequired({ name, isTime, type }: EventColumn, vector: Vector, reject: Reject): void {
  const { nulls } = vector;
  for (let row = 0; nulls && row < vector.length; row++)
    if (nulls[row]) reject(row, `"${name}" has no value, and ${isTime ? 'every event needs a time' : 'is NOT NULL'}`);
  if (!isTime || vector.layout !== 'i64') return;
  const { values } = vector;
  for (let row = 0; row < vector.length; row++) {
    if (values[row] < EARLIEST || values[row] > LATEST)
      reject(row, `"${name}" is ${formatValue(values[row], type)}, which is not in the years 1 to 9999`);
  }
}

/** `names` are those of the table's columns. Where `reject` was called, the batch is of no use. */
export async function batchOf(
  { count, fields }: Events,
  columns: ReadonlyMap<string, EventColumn>,
  names: readonly string[],
  context: StatementContext,
  reject: Reject,
): Promise<Batch> {
  const given = new Map<string, EventField[]>(Array.from(columns.keys(), (key) => [key, []]));
  for (const field of fields) {
    if (given.get(field.name.toLowerCase())?.push(field)) continue;
    const reason = `the table has no column "${field.name}"${didYouMean(field.name, names).replace(/(.+)/, '.$1')}`;
    plainValues(field).forEach((value, row) => (value ?? null) === null || reject(row, reason));
  }
  const vectors: Vector[] = [];
  for (const [key, column] of columns) {
    const own = given.get(key) ?? [];
    let vector =
      own.length === 1 && isVector(own[0].values) && sameType(own[0].values.type, column.type) && own[0].values;
    if (!vector) {
      let values = merged(own, count, reject);
      if (column.default !== undefined && values.includes(undefined))
        values = await withDefaults(column, values, context);
      if (column.isMultiValued) values = values.map((value) => (Array.isArray(value ?? []) ? value : [value]));
      vector = vectorFor(column, values, context.session.timeZone, reject);
    }
    if (column.notNull) checkRequired(column, vector, reject);
    vectors.push(vector);
  }
  return { rowCount: count, vectors };
}
