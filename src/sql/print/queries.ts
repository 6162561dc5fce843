import type {
  Hint,
  GroupingItem,
  Join,
  Pivot,
  Query,
  QueryBody,
  Sample,
  Select,
  SelectItem,
  TableExpression,
} from '../ast';
import type { Unpivot } from '../ast';
import { printExpression, printList, printOrderBy, printWindow } from './expressions';
import { nameList, phrase, quoteName, quotePath, quoteString } from '../names';
import { printStatement } from './statements';

export function printWith(common: Query['with']): string | undefined {
  const tables = common?.tables.map(({ name, columns, query }) =>
    phrase(quoteName(name.text), columns.length > 0 && nameList(columns), `AS (${printQuery(query)})`),
  );
  return tables && phrase('WITH', common?.recursive && 'RECURSIVE', tables.join(', '));
}

export const printQuery = (query: Query): string =>
  phrase(
    printWith(query.with),
    printBody(query.body),
    printOrderBy(query.orderBy),
    query.limit && `LIMIT ${printExpression(query.limit)}${query.limitPercent ? ' PERCENT' : ''}`,
    query.offset && `OFFSET ${printExpression(query.offset)}`,
  );

function printBody(body: QueryBody): string {
  switch (body.kind) {
    case 'select':
      return printSelect(body);
    case 'values':
      return `VALUES ${body.rows.map((row) => `(${printList(row)})`).join(', ')}`;
    case 'query':
      return `(${printQuery(body)})`;
    case 'setOperation':
      return body.inputs
        .map((input) => (input.kind === 'query' ? printBody(input) : `(${printBody(input)})`))
        .join(` ${phrase(body.op.toUpperCase(), body.all && 'ALL', body.byName && 'BY NAME')} `);
  }
}

export const printItems = (items: readonly SelectItem[]): string =>
  items.map(({ expr, alias }) => phrase(printExpression(expr), alias && `AS ${quoteName(alias.text)}`)).join(', ');

const printGrouping = (item: GroupingItem): string =>
  item.kind === 'grouping'
    ? `${item.form === 'sets' ? 'GROUPING SETS' : item.form.toUpperCase()} (${item.items.map(printGrouping).join(', ')})`
    : printExpression(item);

const printSample = ({ size, unit, seed }: Sample): string =>
  phrase(`(${size} ${unit.toUpperCase()})`, seed !== undefined && `REPEATABLE (${seed})`);

function printSelect(select: Select): string {
  const { distinct, groupBy } = select;
  const windows = select.windows?.map(({ name, window }) => `${quoteName(name.text)} AS ${printWindow(window)}`);
  return phrase(
    'SELECT',
    select.hints && `/*+ ${select.hints.map(printHint).join(' ')} */`,
    distinct && (distinct === true ? 'DISTINCT' : `DISTINCT ON (${printList(distinct)})`),
    printItems(select.items),
    select.from && `FROM ${printTable(select.from)}`,
    select.omit && `OMIT RECORD IF ${printExpression(select.omit)}`,
    select.where && `WHERE ${printExpression(select.where)}`,
    groupBy && `GROUP BY ${groupBy === 'all' ? 'ALL' : groupBy.map(printGrouping).join(', ')}`,
    select.having && `HAVING ${printExpression(select.having)}`,
    windows && `WINDOW ${windows.join(', ')}`,
    select.qualify && `QUALIFY ${printExpression(select.qualify)}`,
    select.sample && `USING SAMPLE ${printSample(select.sample)}`,
  );
}

export function printTable(table: TableExpression): string {
  if (table.kind === 'join') return printJoin(table);
  const { alias, sample } = table;
  return phrase(
    printSource(table),
    alias && `AS ${quoteName(alias.name.text)}${alias.columns.length ? nameList(alias.columns) : ''}`,
    sample && `TABLESAMPLE ${printSample(sample)}`,
  );
}

function printSource(table: Exclude<TableExpression, Join>): string {
  switch (table.kind) {
    case 'table':
      return quotePath(table.name.path);
    case 'url':
      return quoteString(table.url);
    case 'derived':
      return `(${printQuery(table.query)})`;
    case 'report':
      return `(${printStatement(table.statement)})`;
    case 'function': {
      const options = table.options.map(({ name, value }) => `${quoteName(name.text)} := ${printExpression(value)}`);
      const args = [...table.args.map(printExpression), ...options].join(', ');
      return phrase(`${quoteName(table.name)}(${args})`, table.ordinality && 'WITH ORDINALITY');
    }
    case 'pivot':
      return printPivot(table);
    case 'unpivot':
      return printUnpivot(table);
  }
}

function printJoin({ type, mode, left, right, on, using }: Join): string {
  const isCompound = right.kind === 'join' || right.kind === 'pivot' || right.kind === 'unpivot';
  return phrase(
    printTable(left),
    mode?.toUpperCase(),
    mode !== 'positional' && type.toUpperCase(),
    'JOIN',
    isCompound ? `(${printTable(right)})` : printTable(right),
    on && `ON ${printExpression(on)}`,
    using && `USING ${nameList(using)}`,
  );
}

function printPivot({ source, keys, aggregates, groupBy }: Pivot): string {
  const printed = keys.map(({ expr, values, query }) =>
    phrase(printExpression(expr), values && `IN (${printItems(values)})`, query && `IN (${printQuery(query)})`),
  );
  const groups = groupBy && `GROUP BY ${nameList(groupBy).slice(1, -1)}`;
  const measures = printItems(aggregates);
  // The clause form needs an aggregate and a key; and without IN, a key would run into the next one.
  if (measures && keys.length > 0 && keys.every(({ values, query }) => values ?? query))
    return `${printTable(source)} PIVOT (${phrase(measures, 'FOR', ...printed, groups)})`;
  const on = keys.length > 0 && `ON ${printed.join(', ')}`;
  return `(${phrase('PIVOT', printTable(source), on, measures && `USING ${measures}`, groups)})`;
}

function printUnpivot({ source, items, nameColumn, valueColumns, includeNulls }: Unpivot): string {
  const inside = `${nameList(valueColumns)} FOR ${quoteName(nameColumn.text)} IN (${printItems(items)})`;
  return phrase(printTable(source), 'UNPIVOT', includeNulls && 'INCLUDE NULLS', `(${inside})`);
}

const printHint = ({ name, args }: Hint): string =>
  args.length ? `${name}(${args.map((arg) => `'${arg.replaceAll("'", "''")}'`).join(', ')})` : name;
