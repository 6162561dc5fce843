/** Gives stored rows other types, on the executor. */
import type { Table, TableColumn } from '../../catalog/table';
import { LochanError } from '../../core/errors';
import { newId } from '../../core/ids';
import { childrenOf } from '../../core/nested';
import { isFloating, sameType, typeName, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { Batch } from '../../core/vector';
import { bindQuery } from '../../plan/bind';
import { countRows, summarize } from '../../segments/statistics';
import { parseQuery } from '../../sql/parser';
import type { StatementContext } from '../context';
import { collectValues } from '../rows';
import { runDirectly } from '../writes/plans';
import { findColumn } from '../writes/target';
import { writeSegments } from '../writes/writer';
import { sameName, typeNamed, type Contents, type Import } from './import';

/** Runs a query of the table `t`, whose columns are `c0`, `c1` and so on. */
export function queryOf(
  { columns, segments, stored = true }: Contents & { readonly stored?: boolean },
  sql: string,
  context: StatementContext,
): AsyncGenerator<Batch> {
  const id = newId();
  const numbered = columns.map((column, i) => ({ ...column, name: `c${i}` }));
  const table: Table = { id, name: 'file', version: id, columns: numbered, segments, stored };
  const { plan } = bindQuery(parseQuery(sql), { ...context.environment, lookup: () => ({ kind: 'table', table }) });
  return runDirectly(plan, context);
}

async function rewrite(
  contents: Contents,
  columns: readonly TableColumn[],
  items: readonly string[],
  context: StatementContext,
): Promise<Contents> {
  const segments = await writeSegments(
    columns,
    queryOf(contents, `SELECT ${items.join(', ')} FROM t`, context),
    context,
  );
  context.catalog.discard(contents.segments);
  return { ...contents, columns, segments };
}

/** The name of a struct's field that a cast would drop. */
function lostField(from: SqlType, to: SqlType): string | undefined {
  if (from.kind !== to.kind) return undefined;
  const wanted = childrenOf(to);
  for (const { name, type } of childrenOf(from)) {
    const match = wanted.find((field) => sameName(field.name, name));
    const lost = match ? lostField(type, match.type) : name;
    if (lost !== undefined) return lost;
  }
  return undefined;
}

/**
 * A condition that holds where a value does not fit. A cast may round a number to a DECIMAL or a FLOAT, as reading its
 * text would, but may lose nothing else: not a fraction, a digit or a time of day.
 */
function misfit(column: string, from: SqlType, to: SqlType): string {
  const cast = `TRY_CAST(${column} AS ${typeName(to)})`;
  const rounds = to.kind === 'decimal' || (isFloating(to) && from.kind !== 'integer');
  let loses = `TRY_CAST(${cast} AS ${typeName(from)}) IS DISTINCT FROM ${column}`;
  if (from.kind === 'varchar' && to.kind === 'integer') loses = `TRY_CAST(${column} AS DOUBLE) % 1 <> 0`;
  else if (from.kind === 'varchar' && to.kind === 'date') loses = `TRY_CAST(${column} AS TIMESTAMP) <> ${cast}`;
  else if (from.kind === 'varchar' || to.kind === 'varchar' || rounds) loses = 'false';
  return `${column} IS NOT NULL AND (${cast} IS NULL OR ${loses})`;
}

/** The row and the text of the first value that does not fit. Where the types have no cast, none but NULL does. */
async function firstMisfit(
  contents: Contents,
  index: number,
  to: SqlType,
  context: StatementContext,
): Promise<Value[] | undefined> {
  const column = `c${index}`;
  const where = (condition: string): AsyncGenerator<Batch> =>
    queryOf(
      contents,
      `SELECT rowid + 1, left(CAST(${column} AS VARCHAR), 80) FROM t WHERE ${condition} LIMIT 1`,
      context,
    );
  let batches: AsyncGenerator<Batch>;
  try {
    batches = where(misfit(column, contents.columns[index].type, to));
  } catch (error) {
    if (!(error instanceof LochanError)) throw error;
    batches = where(`${column} IS NOT NULL`);
  }
  return (await collectValues(batches)).at(0);
}

/** `types` has one for each column. The first value that does not fit is refused by its row. */
export async function convert(
  contents: Contents,
  types: readonly SqlType[],
  file: string,
  context: StatementContext,
): Promise<Contents> {
  const columns = contents.columns.map((column, i): TableColumn => ({ ...column, type: types[i] }));
  const casts = contents.columns.map(({ type, field }, i) => {
    if (sameType(type, types[i])) return `c${i}`;
    const isEmpty = summarize(contents.segments, field).nullCount === countRows(contents.segments);
    return `CAST(${isEmpty ? 'NULL' : `c${i}`} AS ${typeName(types[i])})`;
  });
  if (casts.every((cast, i) => cast === `c${i}`)) return { ...contents, columns };

  for (const [i, { name, type }] of contents.columns.entries()) {
    if (sameType(type, types[i])) continue;
    const wanted = typeName(types[i]);
    const lost = lostField(type, types[i]);
    if (lost !== undefined)
      throw new LochanError(
        'type_mismatch',
        `The column "${name}" of ${file} has a field "${lost}", which ${wanted} lacks.`,
      );
    const found = await firstMisfit(contents, i, types[i], context);
    if (!found) continue;
    const message = `In ${file}, row ${found[0]} has "${found[1]}" in the column "${name}", which does not fit ${wanted}.`;
    throw new LochanError('conversion', message);
  }
  return rewrite(contents, columns, casts, context);
}

/** Keeps the columns of these names. One that the file lacks is NULL, if the option `types` has it. */
export function select(
  contents: Contents,
  names: readonly string[],
  { name: file, options, context }: Import,
): Promise<Contents> {
  const sources = names.map((name) => findColumn(contents.columns, name));
  const columns = names.map((name, field) => {
    const given = options.types?.[name];
    const type = sources[field]?.type ?? (given && typeNamed(given, name));
    if (type) return { name, field, type };
    throw new LochanError('invalid_argument', `The option columns names "${name}", which ${file} does not have.`);
  });
  const items = sources.map((source, i) =>
    source ? `c${contents.columns.indexOf(source)}` : `NULL::${typeName(columns[i].type)}`,
  );
  return rewrite(contents, columns, items, context);
}
