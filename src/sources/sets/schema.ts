/** Schema learning: the columns of a set of files are those of all the files that have been opened. */
import { sameType, typeName, type Field } from '../../core/types';
import { summarize, countRows } from '../../segments/statistics';
import type { FileSet, OpenedFile, SchemaChange, SetColumn, SetFile } from '../origin';
import { describeFile, type PathColumn } from './partitions';
import { optional, placeOf, widen } from './widening';

type Schema = Pick<FileSet, 'columns' | 'nextField'>;

const CHANGES_KEPT = 200;

/** A reader gives some type even to a column of NULLs, and that must not widen the others'. */
export const isEmptyIn = ({ segments }: Pick<OpenedFile, 'segments'>, field: number): boolean =>
  summarize(segments, field).nullCount === countRows(segments);

/** The columns of a file whose type is not the set's. */
export function misfits(opened: Pick<OpenedFile, 'columns' | 'segments'>, columns: readonly SetColumn[]): Field[] {
  return opened.columns.flatMap(({ name, type, field }) => {
    const column = columns[placeOf(columns, name)] as SetColumn | undefined;
    const differs = column?.role === 'data' && !sameType(column.type, type) && !isEmptyIn(opened, field);
    return differs ? [{ name, type: widen(column.type, type) }] : [];
  });
}

/** Takes in the columns of files that were just opened. Those of the very first are no change. */
export function learn(schema: Schema, files: readonly SetFile[]): Schema & { changes: SchemaChange[] } {
  const columns = [...schema.columns];
  let { nextField } = schema;
  const changes: SchemaChange[] = [];
  for (const file of files) {
    const { opened } = file;
    if (!opened) continue;
    const isFirst = columns.every(({ role }) => role === 'path');
    const note = (change: Omit<SchemaChange, 'at' | 'file'>): void => {
      if (!isFirst) changes.push({ ...change, at: Date.now(), file: describeFile(file) });
    };
    for (const { name, type, role } of columns) {
      if (role !== 'path' && placeOf(opened.columns, name) < 0)
        note({ change: 'missing', column: name, from: typeName(type) });
    }
    for (const { name, field, type: given } of opened.columns) {
      const [at, own] = [placeOf(columns, name), optional(given)];
      const role = isEmptyIn(opened, field) ? 'empty' : 'data';
      if (at < 0) {
        const end = columns.findLastIndex((column) => column.role !== 'path') + 1;
        columns.splice(end, 0, { name, type: own, field: nextField++, role });
        note({ change: 'added', column: name, to: typeName(own) });
        continue;
      }
      const known = columns[at];
      if (known.role === 'path' || role === 'empty') continue;
      const type = known.role === 'empty' ? own : widen(known.type, own);
      const isSame = sameType(type, known.type);
      columns[at] = isSame ? { ...known, role } : { ...known, role, type, field: nextField++ };
      if (!isSame) note({ change: 'widened', column: known.name, from: typeName(known.type), to: typeName(type) });
    }
  }
  return { columns, nextField, changes };
}

/** Puts the columns of the paths last. One hides a column of that name within the files. */
export function withPathColumns({ columns, nextField }: Schema, found: readonly PathColumn[]): Schema {
  const fromPaths = found.map(({ name, type }): SetColumn => {
    const known = columns[placeOf(columns, name)] as SetColumn | undefined;
    return known?.role === 'path' && sameType(known.type, type)
      ? known
      : { name, type, field: nextField++, role: 'path' };
  });
  const others = columns.filter(({ name, role }) => role !== 'path' && placeOf(found, name) < 0);
  return { columns: [...others, ...fromPaths], nextField };
}

/** How a file's new version differs from its last. */
export function changesBetween(before: readonly Field[], after: readonly Field[], file: string): SchemaChange[] {
  const seen = { at: Date.now(), file };
  const missing = before.filter(({ name }) => placeOf(after, name) < 0);
  return [
    ...missing.map(({ name, type }): SchemaChange => ({
      ...seen,
      change: 'missing',
      column: name,
      from: typeName(type),
    })),
    ...after.flatMap(({ name, type }): SchemaChange[] => {
      const old = (before[placeOf(before, name)] as Field | undefined)?.type;
      if (old && sameType(old, type)) return [];
      const change = !old ? 'added' : sameType(widen(old, type), type) ? 'widened' : 'retyped';
      return [{ ...seen, change, column: name, from: old && typeName(old), to: typeName(type) }];
    }),
  ];
}

/** Of all the files that lack a column, only the first is listed. */
export function withChanges(known: readonly SchemaChange[] = [], changes: readonly SchemaChange[]): SchemaChange[] {
  const all = [...known];
  for (const change of changes) {
    const last = all.findLast(({ column }) => column === change.column);
    if (change.change !== 'missing' || last?.change !== 'missing') all.push(change);
  }
  return all.slice(-CHANGES_KEPT);
}
