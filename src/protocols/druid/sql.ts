/** POST /druid/v2/sql. */
import * as v from 'valibot';
import type { HttpResponse } from '../../broker/protocol';
import type { Snapshot } from '../../catalog/snapshot';
import { floorDivide } from '../../core/calendar';
import { parserOf } from '../../core/parse';
import { isNested, listType } from '../../core/nested';
import { BIGINT, DOUBLE, typeName, VARCHAR, type Field, type SqlType } from '../../core/types';
import { typesByName } from '../../core/type-names';
import { fromInteger, MICROS_PER_DAY, type Value } from '../../core/values';
import { UTC } from '../../core/zones';
import { parseIsoTime } from '../../functions/druid/periods';
import { datasetsIn, type Constant } from '../../plan/bind';
import type { Statement } from '../../sql/ast';
import { parse } from '../../sql/parser';
import { count, fields, flag, invalid, list, name, parseJson, read, shape, text, unsupported, word } from '../body';
import { respond, type Call } from '../http';
import { arrayOf, objectWriter, type Cells } from '../json';
import type { Session } from '../session';
import { contextWith, idHeader, type RunningQueries } from './context';
import { columnTerm, scalarText, typeNameOf } from './terms';

function valueOf(given: string | null, type: SqlType): Value {
  if (given === null) return null;
  const isTime = type.kind === 'timestamp' || type.kind === 'date';
  const micros = isTime ? (/^-?\d{1,15}$/.test(given) ? BigInt(given) * 1000n : parseIsoTime(given, UTC)) : undefined;
  if (micros !== undefined)
    return type.kind === 'date' ? fromInteger(floorDivide(micros, MICROS_PER_DAY), type) : micros;
  const value = parserOf(type)(given);
  if (value === undefined) throw invalid(`"${given}" is no ${typeName(type)}.`);
  return value;
}

const TYPES = 'VARCHAR CHAR BOOLEAN TINYINT SMALLINT INTEGER BIGINT DECIMAL DOUBLE FLOAT REAL DATE TIMESTAMP ARRAY';

const parameter = shape(
  {
    type: word(...TYPES.split(' ')),
    value: v.optional(v.union([scalarText, v.array(v.nullable(v.union([text, v.number()])))])),
  },
  ({ type: named, value = null }): Constant => {
    if (Array.isArray(value) !== (named === 'ARRAY') && value !== null)
      throw invalid('Just the type ARRAY takes a list.');
    if (Array.isArray(value)) {
      const items = value.filter((item) => item !== null);
      const type = items.every(Number.isInteger) ? BIGINT : items.every(Number.isFinite) ? DOUBLE : VARCHAR;
      return { type: listType(type), value: value.map((item) => valueOf(item === null ? item : String(item), type)) };
    }
    // To Druid, these are all doubles.
    const type = /^(DEC|FLO|REA)/.test(named) ? DOUBLE : (typesByName.get(named.toLowerCase()) ?? listType(VARCHAR));
    return { type, value: valueOf(value, type) };
  },
);

const request = fields({
  query: text,
  resultFormat: v.optional(word('object', 'array', 'objectLines', 'arrayLines', 'csv'), 'object'),
  header: flag(),
  typesHeader: flag(),
  sqlTypesHeader: flag(),
  parameters: list(parameter),
  context: contextWith({
    sqlQueryId: v.optional(name),
    sqlStringifyArrays: flag(true),
    sqlOuterLimit: v.optional(count(1)),
    sqlTimeZone: v.optional(
      v.custom(
        (zone) => /^((etc\/)?utc|gmt|z|\+00:00)$/i.test(String(zone)),
        '"UTC" (give TIME_FLOOR and its like the zone)',
      ),
    ),
  }),
});

function bodyOf({ contentType, body }: Call): unknown {
  if (body.trimStart().startsWith('{') || /json/i.test(contentType)) return parseJson(body);
  if (!/urlencoded/i.test(contentType)) return { query: body };
  return { query: new URLSearchParams(`query=${body.replaceAll('&', '%26')}`).get('query') };
}

/** Druid's tables are in the schema `druid`. The text keeps its length, so that an error's place holds. */
function withoutSchema(sql: string, statement: Statement, snapshot: Snapshot): string {
  return datasetsIn(statement).reduce((text, reference) => {
    if (reference.kind !== 'path' || reference.path.length !== 2 || snapshot.find(reference.path)) return text;
    const { start } = reference.span;
    return (
      text.slice(0, start) + text.slice(start).replace(/^(druid|"druid")\s*\./i, (schema) => ' '.repeat(schema.length))
    );
  }, sql);
}

function statementOf(sql: string): Statement {
  const statements = parse(sql);
  if (statements.length !== 1) throw invalid('The field "query" must be one statement.');
  if (['query', 'explain', 'describe', 'summarize', 'show'].includes(statements[0].kind)) return statements[0];
  throw unsupported('In /druid/v2/sql, a statement that changes anything', 'Use db.sql, or submit a task.');
}

/** Druid calls a column that is computed and has no alias by its position. */
function namesOf(statement: Statement, columns: readonly Field[]): string[] {
  const items = statement.kind === 'query' && statement.body.kind === 'select' ? statement.body.items : [];
  const taken = new Set<string>();
  return columns.map(({ name }, index) => {
    const item = items.length === columns.length ? items[index] : undefined;
    const own = !item || item.alias || ['column', 'star'].includes(item.expr.kind) ? name : `EXPR$${index}`;
    let unique = own;
    for (let suffix = 0; taken.has(unique); suffix++) unique = `${own}${suffix}`;
    taken.add(unique);
    return unique;
  });
}

function sqlTypeOf(type: SqlType): string {
  if (type.kind === 'list') return 'ARRAY';
  if (type.kind === 'integer') return type.bits < 64 ? 'INTEGER' : 'BIGINT';
  if (type.isJson || ['struct', 'map', 'blob'].includes(type.kind)) return 'OTHER';
  return type.kind === 'timestamptz' ? 'TIMESTAMP' : type.kind.toUpperCase();
}

/** From a cell's JSON. Empty text is quoted, so that it differs from NULL. */
function csvCell(json: string): string {
  if (json === 'null') return '';
  const plain = json.startsWith('"') ? (JSON.parse(json) as string) : json;
  return /^$|[",\r\n]/.test(plain) ? `"${plain.replaceAll('"', '""')}"` : plain;
}

export async function answerSql(call: Call, running: RunningQueries): Promise<HttpResponse> {
  const spec = read(request, bodyOf(call));
  const { resultFormat: format, header, typesHeader, sqlTypesHeader, context, parameters } = spec;
  if (!header && (typesHeader || sqlTypesHeader)) throw invalid('typesHeader and sqlTypesHeader need "header": true.');
  const queryId = context.sqlQueryId ?? context.queryId ?? call.id;
  const statement = statementOf(spec.query);

  async function rowsOf(session: Session): Promise<string[]> {
    const sql = /druid/i.test(spec.query) ? withoutSchema(spec.query, statement, session.scope.snapshot) : spec.query;
    const result = await session.run(sql, sql === spec.query ? statement : statementOf(sql), context.sqlOuterLimit);
    const names = namesOf(statement, result.fields);
    const types = result.fields.map(({ type }) => ({
      type: typesHeader ? typeNameOf(columnTerm('', type)) : undefined,
      sqlType: sqlTypesHeader ? sqlTypeOf(type) : undefined,
    }));
    const isObject = format.startsWith('object');
    const write = isObject
      ? objectWriter(names)
      : format === 'csv'
        ? (cells: Cells) => cells.map(csvCell).join(',')
        : arrayOf;
    const headings = isObject
      ? [types.map((both) => (typesHeader || sqlTypesHeader ? both : null))]
      : [names, typesHeader && types.map(({ type }) => type), sqlTypesHeader && types.map(({ sqlType }) => sqlType)];
    const head = header ? headings.flatMap((row) => (row ? write(row.map((cell) => JSON.stringify(cell))) : [])) : [];

    const isText = result.fields.map(({ type }) =>
      type.kind === 'list' ? context.sqlStringifyArrays : isNested(type) || type.isJson,
    );
    const asText = (cells: Cells): Cells =>
      cells.map((cell, index) => (isText[index] && cell !== 'null' ? JSON.stringify(cell) : cell));
    return head.concat(await session.written(result, isText.some(Boolean) ? (cells) => write(asText(cells)) : write));
  }

  const rows = await running.run(call, { ...context, queryId }, rowsOf, parameters.length > 0 ? { parameters } : {});
  const headers = {
    'X-Druid-SQL-Query-Id': idHeader(queryId),
    ...(header && { 'X-Druid-SQL-Header-Included': 'yes' }),
  };
  if (format === 'object' || format === 'array') return respond(arrayOf(rows), 'application/json', headers);
  // The empty line tells that the response is whole.
  return respond([...rows, '\n'].join('\n'), format === 'csv' ? 'text/csv' : 'text/plain', headers);
}
