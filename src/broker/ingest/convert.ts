/** Gives stored rows other types, on the executor. */
import type { Table, TableColumn } from '../../catalog/table';
import { LochanError } from '../../core/errors';
import { newId } from '../../core/ids';
import { childrenOf, isNested } from '../../core/nested';
import { isNumeric, sameType, typeName, type SqlType } from '../../core/types';
import type { Batch } from '../../core/vector';
import { bindQuery } from '../../plan/bind';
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
  const rounds = to.kind === 'decimal' || (isNumeric(to) && to.kind !== 'integer' && from.kind !== 'integer');
  const isText = from.kind === 'varchar';
  const loses =
    isText && to.kind === 'integer'
      ? `TRY_CAST(${column} AS DOUBLE) % 1 <> 0`
      : isText || rounds || to.kind === 'varchar' || isNested(to)
        ? 'false'
        : `TRY_CAST(${cast} AS ${typeName(from)}) IS DISTINCT FROM ${column}`;
  return `${column} IS NOT NULL AND (${cast} IS NULL OR ${loses})`;
}

/** `types` has one for each column. The first value that does not fit is refused by its row. */
export async function convert(
  contents: Contents,
  types: readonly SqlType[],
  file: string,
  context: StatementContext,
): Promise<Contents> {
  const columns = contents.columns.map((column, i): TableColumn => ({ ...column, type: types[i] }));
  const casts = contents.columns.map(({ type }, i) =>
    sameType(type, types[i]) ? `c${i}` : `CAST(c${i} AS ${typeName(types[i])})`,
  );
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
    const sql = `SELECT rowid + 1, left(CAST(c${i} AS VARCHAR), 80) FROM t WHERE ${misfit(`c${i}`, type, types[i])} LIMIT 1`;
    const [found] = await collectValues(queryOf(contents, sql, context));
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
