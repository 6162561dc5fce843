import type { Table } from 'apache-arrow';
import { declaredType, typeOfField, vectorFromArrow } from '../core/arrow-in';
import { LochanError } from '../core/errors';
import { packEvents, type PackedEvents } from '../core/event-packing';
import { eventsOf, type Events } from '../core/events';
import { copyVector } from '../core/slice';

/** A Table may come from the application's own copy of Arrow. */
const isTable = (rows: unknown): rows is Table => Array.isArray((rows as Partial<Table> | undefined)?.batches);

function fromTable({ schema, batches }: Table): Events[] {
  const types = schema.fields.map((field) => declaredType(field) ?? typeOfField(field));
  return batches.map(({ numRows: count, data }) => ({
    count,
    // A copy, since a view would take all of its buffer along to the broker.
    fields: schema.fields.map(({ name }, i) => ({
      name,
      values: copyVector(vectorFromArrow(data.children[i], types[i]), 0, count),
    })),
  }));
}

export function toEvents(rows: unknown): PackedEvents[] {
  if (Array.isArray(rows)) return [packEvents(eventsOf(rows))];
  if (isTable(rows)) return fromTable(rows);
  throw new LochanError('invalid_argument', 'append takes a list of objects or an Arrow Table. Put one event in [ ].');
}
