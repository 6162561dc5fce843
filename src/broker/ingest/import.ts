import type { TableColumn } from '../../catalog/table';
import { assert, LochanError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { VARCHAR, type Field, type SqlType } from '../../core/types';
import { bindType } from '../../plan/bind';
import { SEGMENT_ROWS } from '../../segments/limits';
import type { FieldId, Segment } from '../../segments/segment';
import type { ReadOptions } from '../../sources/options';
import { parseExpression } from '../../sql/parser';
import type { StatementContext } from '../context';
import type { LeafApi } from '../leaves';

export interface TargetColumn extends TableColumn {
  /** Its type comes from the cells of an earlier file, and not from the user. */
  readonly isInferred?: boolean;
}

export interface Import {
  readonly blob: Blob;
  /** The file's name, for messages. */
  readonly name: string;
  readonly options: ReadOptions;
  /** The columns of the table that the rows are for, if it exists. */
  readonly into?: readonly TargetColumn[];
  readonly context: StatementContext;
  /** For a preview: the reader may stop once it has this many rows. */
  readonly sampleRows?: number;
  /** For a preview whose `blob` may be only the start of a text. */
  readonly fetchWhole?: () => Promise<Blob>;
}

/** A file as a table that no commit lists yet. */
export interface Contents {
  readonly columns: readonly TableColumn[];
  readonly segments: readonly Segment[];
  readonly notes: readonly string[];
  /** The options that the reader worked out. */
  readonly settled?: ReadOptions;
  /** For JSON: the dotted paths of the fields that are text because their values are of several kinds. */
  readonly mixed?: readonly string[];
  readonly sheets?: readonly string[];
  /** The reader stopped before the file's end. */
  readonly sampled?: boolean;
  /** What the same file is known by, should it come again. */
  readonly file?: { readonly name: string; readonly digest: string };
}

/** What a file's column becomes. Without a type, it has the one that the file gives it. */
interface Destination {
  readonly field: FieldId;
  readonly type?: SqlType;
  readonly isInferred?: boolean;
}

export function typeNamed(text: string, column: string): SqlType {
  try {
    const cast = parseExpression(`NULL::${text}`);
    if (cast.kind === 'cast' && cast.operand.kind !== 'cast') return bindType(cast.type);
  } catch (error) {
    if (!(error instanceof LochanError)) throw error;
  }
  throw new LochanError('invalid_argument', `The option types gives "${column}" the type ${text}, which is not known.`);
}

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
export const listed = (names: readonly string[]): string => names.map((name) => `"${name}"`).join(', ');

/** Columns go to a table's by name, or by position where the file does not name them. */
function match({ name, options, into }: Import, names: readonly string[], areNamed = true): Destination[] {
  if (into) {
    if (!areNamed && names.length === into.length) return [...into];
    const found = names.flatMap((name) => into.find((column) => sameName(column.name, name)) ?? []);
    if (found.length === names.length && found.length === into.length) return found;
    const extra = names.filter((name) => !found.some((column) => sameName(column.name, name)));
    const missing = into.filter((column) => !found.includes(column)).map((column) => column.name);
    const differences = [extra.length && `has ${listed(extra)}`, missing.length && `lacks ${listed(missing)}`];
    throw new LochanError(
      'type_mismatch',
      `${name} cannot be appended: unlike the table, it ${differences.filter(Boolean).join(' and ')}. ` +
        'Set the option mergeColumns to have new columns join the table, and missing ones be NULL.',
    );
  }
  const destinations = names.map((_, field): Destination => ({ field }));
  for (const [column, text] of Object.entries(options.types ?? {})) {
    const field = names.findIndex((name) => sameName(name, column));
    if (field < 0 && options.columns) continue;
    if (field < 0) {
      const message = `The option types names the column "${column}", which ${name} does not have.`;
      throw new LochanError('invalid_argument', message + didYouMean(column, names));
    }
    destinations[field] = { field, type: typeNamed(text, column) };
  }
  return destinations;
}

/** What the readers of text make of a file's columns. A BLOB is read as text, and then cast. */
export const destinationsOf = (request: Import, names: readonly string[], areNamed = true): Destination[] =>
  match(request, names, areNamed).map((found) => (found.type?.kind === 'blob' ? { ...found, type: VARCHAR } : found));

/** The columns of a file that declares its types, and is stored in those. */
export function placed(request: Import, fields: readonly Field[]): TableColumn[] {
  const destinations = match(
    request,
    fields.map(({ name }) => name),
  );
  return fields.map(({ name, type }, i) => ({ name, type, field: destinations[i].field }));
}

/** The types that a file's stored columns are to have in the end. */
export function wantedTypes(request: Import, columns: readonly TableColumn[]): SqlType[] {
  const destinations =
    request.into ??
    match(
      request,
      columns.map(({ name }) => name),
    );
  const types = new Map(destinations.map(({ field, type }, i) => [request.into ? field : columns[i].field, type]));
  return columns.map(({ field, type }) => types.get(field) ?? type);
}

const LARGEST_CHUNK_BYTES = 16 * 1024 * 1024;
/** A smaller share is not worth waking another leaf for. */
const SMALLEST_SHARE_BYTES = 512 * 1024;

/** How many chunks to cut some text into, so that each makes about a segment and the leaves get equal shares. */
export function chunkCount(size: number, rowBytes: number, { leaves, options }: StatementContext): number {
  const needed = Math.ceil(size / Math.min(LARGEST_CHUNK_BYTES, rowBytes * (options.segmentRows ?? SEGMENT_ROWS)));
  const sharers = Math.min(leaves.length, Math.ceil(size / SMALLEST_SHARE_BYTES));
  return size && Math.ceil(needed / sharers) * sharers;
}

/** One task computes while the other waits for the file or the store. */
const TASKS_PER_LEAF = 2;

/** Gives tasks to the leaves in turn. After a failure it lets those under way end, and throws. */
export async function spread<Task>(
  context: StatementContext,
  tasks: readonly Task[],
  run: (task: Task, leaf: LeafApi, index: number) => Promise<void>,
): Promise<void> {
  const failures: unknown[] = [];
  const waiting = [...tasks.keys()];
  let finished = 0;
  // However busy each leaf is, the first tasks begin in their order.
  const leaves = context.leaves.toSorted((a, b) => a.index - b.index);
  async function work(leaf: LeafApi): Promise<void> {
    while (failures.length === 0) {
      // Queries will ask a leaf for the segments of its own turns, and it keeps what it has written. So it helps
      // another only when that one is far behind.
      const own = waiting.findIndex((task) => task % leaves.length === leaf.index);
      if (own < 0 && waiting.length <= TASKS_PER_LEAF) return;
      const [index] = waiting.splice(Math.max(0, own), 1);
      await run(tasks[index], leaf, index).catch((error: unknown) => failures.push(error));
      context.report({ fraction: ++finished / tasks.length });
    }
  }
  await Promise.all(Array.from({ length: TASKS_PER_LEAF }, () => leaves.map(work)).flat());
  if (failures.length > 0) throw failures[0];
  assert(waiting.length === 0, 'a leaf for every task');
}
