/** Next week's file: reading one in the way of the dataset that it replaces or joins. */
import type { Dataset, StoredTable } from '../../catalog/dataset';
import type { ImportedFile, Imports } from '../../catalog/imports';
import { LochanError } from '../../core/errors';
import { isNested } from '../../core/nested';
import { sameType, typeName, type Field, type SqlType } from '../../core/types';
import { countRows, summarize } from '../../segments/statistics';
import type { ReadOptions, SourceOptions } from '../../sources/options';
import type { Changes } from '../../sources/preview';
import type { StatementContext } from '../context';
import { findColumn } from '../writes/target';
import { formats } from './formats';
import { listed, sameName, type TargetColumn } from './import';
import type { Loaded } from './load';

/** Reads the file, as often as it is called. `into` are the columns of the table that the rows are for. */
export type Load = (options: ReadOptions, into?: readonly TargetColumn[]) => Promise<Loaded>;

/** A file's contents, and the options that they were read with. */
export type Reading = Loaded & { readonly options: ReadOptions };

const FILES_REMEMBERED = 1000;

const defined = <T extends object>(options: T): T =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as T;

const isTyped = ({ settled }: Loaded): boolean => !settled?.format || Boolean(formats[settled.format].isTyped);

export const importsOf = (dataset: Dataset | undefined, { fresh }: SourceOptions): Imports | undefined =>
  dataset?.kind === 'table' && !fresh ? dataset.imports : undefined;

/** Types are reused by comparing columns, and the next file may well have another format. */
export function optionsFor(imports: Imports | undefined, options: SourceOptions): ReadOptions {
  const { replace, append, inPlace, fresh, again, mergeColumns, ...given } = options;
  return defined({ ...imports?.options, types: undefined, format: undefined, ...defined(given) });
}

export function remembered(reading: Reading, commit: number, before?: Partial<Imports>): Imports {
  const { options, settled, file } = reading;
  const { dateOrder, decimal } = settled ?? {};
  const types = { ...before?.options?.types, ...options.types };
  const files = [...(before?.files ?? []), ...(file ? [{ ...file, addedAt: Date.now(), commit }] : [])];
  return {
    options: { ...defined({ dateOrder, decimal }), ...options, types },
    files: files.slice(-FILES_REMEMBERED),
    isInferred: before?.isInferred ?? !isTyped(reading),
    awaited: before?.awaited?.filter((_, i, names) => i !== names.indexOf(file?.name ?? '')),
  };
}

/** Says in notes and errors which options the user did not give this time. */
async function read(
  load: Load,
  options: ReadOptions,
  given: ReadOptions,
  into?: readonly TargetColumn[],
): Promise<Reading> {
  const reused = Object.entries(options).filter(
    ([name]) => name !== 'types' && defined(given)[name as 'header'] === undefined,
  );
  const list = reused.map(([name, value]) => (name === 'schema' ? name : `${name} ${JSON.stringify(value)}`));
  const note = list.length > 0 ? `Reused from the dataset: ${list.join(', ')}. The option fresh turns that off.` : '';
  try {
    const loaded = await load(options, into);
    return { ...loaded, options, notes: note && !isTyped(loaded) ? [note, ...loaded.notes] : loaded.notes };
  } catch (error) {
    if (!note || !(error instanceof LochanError) || !/bad_file|conversion|not_found/.test(error.code)) throw error;
    throw new LochanError(error.code, `${error.message} ${note}`);
  }
}

export function discard({ stored, segments }: Loaded, { catalog }: StatementContext): void {
  if (stored) catalog.discard(segments);
}

export function compare(
  before: readonly Field[],
  after: readonly Field[],
): Pick<Changes, 'added' | 'missing' | 'retyped'> {
  const onlyIn = (these: readonly Field[], those: readonly Field[]): Field[] =>
    these.filter(({ name }) => !findColumn(those, name)).map(({ name, type }) => ({ name, type }));
  const retyped = before.flatMap(({ name, type: from }) => {
    const to = findColumn(after, name)?.type;
    return to && !sameType(from, to) ? { name, from, to } : [];
  });
  return { added: onlyIn(after, before), missing: onlyIn(before, after), retyped };
}

function notesOf(before: readonly Field[], after: readonly Field[]): string[] {
  const { added, missing, retyped } = compare(before, after);
  const namesOf = (fields: readonly Field[]): string => listed(fields.map(({ name }) => name));
  return [
    ...(added.length > 0 ? [`New in the file: ${namesOf(added)}.`] : []),
    ...(missing.length > 0 ? [`Missing from the file: ${namesOf(missing)}.`] : []),
    ...retyped.map(({ name, from, to }) => `The column "${name}" was ${typeName(from)}, and is now ${typeName(to)}.`),
  ];
}

const isIn = (types: ReadOptions['types'], name: string): boolean =>
  Object.keys(types ?? {}).some((other) => sameName(other, name));

/** Whole numbers may turn out to have fractions, dates to have times, and records to have more fields. */
const widens = (from: SqlType, to: SqlType): boolean =>
  (from.kind === 'integer' && (to.kind === 'double' || (to.kind === 'integer' && to.bits > from.bits))) ||
  (from.kind === 'date' && to.kind === 'timestamp') ||
  (isNested(from) && from.kind === to.kind);

/**
 * Reads a file that makes a dataset, or takes the place of one. A column keeps its type, and a value that does not fit is
 * an error, unless the type was only inferred and now widens, or the file declares its own.
 */
export async function readReplacement(
  existing: Dataset | undefined,
  given: SourceOptions,
  load: Load,
  context: StatementContext,
): Promise<Reading> {
  const imports = importsOf(existing, given);
  const options = optionsFor(imports, given);
  const first = await read(load, options, given);
  if (!imports || existing?.kind !== 'table') return first;
  const { columns, segments } = existing.table;
  const { missing } = compare(columns, first.columns);
  if (missing.length === columns.length && Object.keys(options).some((name) => !(name in given))) {
    // It is another kind of file altogether.
    discard(first, context);
    return readReplacement(undefined, given, load, context);
  }

  const isInferred = !isTyped(first);
  const into = first.columns.map((column): TargetColumn => {
    const before = findColumn(columns, column.name);
    if (!before || !first.stored || isIn(given.types, column.name)) return column;
    if (isIn(imports.options.types, column.name)) return { ...column, type: before.type };
    const wasEmpty = summarize(segments, before.field).nullCount === countRows(segments);
    return !isInferred || wasEmpty || widens(before.type, column.type)
      ? column
      : { ...column, type: before.type, isInferred };
  });
  let last = first;
  if (compare(first.columns, into).retyped.length > 0) {
    discard(first, context);
    last = await read(load, options, given, into).catch((error: unknown) => {
      if (!(error instanceof LochanError) || error.code !== 'conversion') throw error;
      throw new LochanError(error.code, `${error.message} The option types can give the column another type.`);
    });
  }
  return { ...last, notes: [...last.notes, ...notesOf(columns, last.columns)] };
}

export const repeatOf = ({ imports }: StoredTable, { file }: Loaded): ImportedFile | undefined =>
  imports?.files.findLast(({ digest }) => digest === file?.digest);

/** Reads a file in a table's types. With `mergeColumns`, its columns that the table lacks get new fields. */
export async function readAddition(
  target: StoredTable,
  given: SourceOptions,
  load: Load,
  context: StatementContext,
): Promise<Reading> {
  const options = optionsFor(importsOf(target, given), given);
  const { imports } = target;
  const isInferred = ({ name }: Field): boolean =>
    Boolean(imports?.isInferred) && !isIn({ ...imports?.options.types, ...given.types }, name);
  const columns = target.table.columns.map((column): TargetColumn => ({ ...column, isInferred: isInferred(column) }));
  const reading = await read(load, options, given, columns).catch(async (error: unknown) => {
    if (!given.mergeColumns || !(error instanceof LochanError) || error.code !== 'type_mismatch') throw error;
    const own = await load(options);
    discard(own, context);
    const into = own.columns.map(
      (column, i) => findColumn(columns, column.name) ?? { ...column, field: target.nextField + i },
    );
    if (!into.some((column) => columns.includes(column))) throw error;
    const merged = await read(load, options, given, into);
    return { ...merged, notes: [...merged.notes, ...notesOf(columns, into)] };
  });

  const repeat = reading.segments.length > 0 && !given.again && repeatOf(target, reading);
  if (!repeat) return reading;
  const when = new Date(repeat.addedAt).toISOString().slice(0, 16).replace('T', ' ');
  const seen = `The same file was added on ${when} UTC as ${repeat.name}`;
  if (repeat.commit < target.rewrittenAt)
    return { ...reading, notes: [`${seen}. The table was changed since, so it was appended again.`, ...reading.notes] };
  discard(reading, context);
  throw new LochanError(
    'already_exists',
    `${seen}, so its rows are already there. The option again appends them anyway.`,
  );
}
