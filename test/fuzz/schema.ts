import type { Choices } from './choices';

/** Types that mix freely in an expression. */
export type Family = 'integer' | 'decimal' | 'double' | 'text' | 'date' | 'boolean';

export interface Column {
  sql: string;
  family: Family;
}

export interface Table {
  name: string;
  columns: Column[];
}

/** Few common values, so that joins and groups meet, and the rare ones at the edges of each type. */
export const COMMON: Record<Family, string[]> = {
  integer: ['1', '0', '2', '3', '5', '-1'],
  decimal: ['1.5', '0.00', '2.0', '-0.25', '3.10'],
  double: ['1.5::DOUBLE', '0::DOUBLE', '2::DOUBLE', '-0.25::DOUBLE', '3::DOUBLE'],
  text: ["'a'", "''", "'b'", "'ab'", "'A'", "'1'", "'é'"],
  date: ["DATE '2024-01-31'", "DATE '2024-02-29'", "DATE '2023-12-31'", "DATE '2024-03-01'"],
  boolean: ['true', 'false'],
};

const TYPES: [type: string, family: Family, rare: string[]][] = [
  ['INTEGER', 'integer', ['2147483647', '-2147483648', '70000']],
  ['INTEGER', 'integer', ['4', '7', '300']],
  ['BIGINT', 'integer', ['9223372036854775807', '-9223372036854775807', '4294967296', '9007199254740993']],
  ['SMALLINT', 'integer', ['32767', '-32768', '256']],
  ['HUGEINT', 'integer', ['18446744073709551616', '-99999999999999999999999']],
  ['DECIMAL(9,2)', 'decimal', ['9999999.99', '-9999999.99', '0.01']],
  ['DECIMAL(24,4)', 'decimal', ['99999999999999999999.9999', '-0.0001']],
  ['DOUBLE', 'double', ["'NaN'::DOUBLE", "'Infinity'::DOUBLE", "'-Infinity'::DOUBLE", '1e300', '5e-324']],
  [
    'VARCHAR',
    'text',
    ["'日本語'", "'😀a'", "'\uffee'", "' a '", "'it''s'", "'a%'", "'a text longer than sixteen bytes'"],
  ],
  ['VARCHAR', 'text', ["'ba'", "'12'", "'Straße'"]],
  ['DATE', 'date', ["DATE '0001-01-01'", "DATE '9999-12-31'", "DATE '1969-12-31'"]],
  ['BOOLEAN', 'boolean', ['true']],
];

function generateTable(choices: Choices, name: string) {
  const types = [TYPES[1], ...choices.several(2, 4, () => choices.pick(TYPES))];
  const columns = types.map(([, family], i) => ({ sql: 'abcde'[i], family }));
  const shares = types.map(() => ({
    nulls: choices.pick([0, 0, 0, 0, 10, 10, 20, 20, 20, 30, 50, 100]),
    rare: choices.pick([0, 10, 30]),
  }));
  const value = ([type, family, rare], i) => {
    const text = choices.chance(shares[i].nulls)
      ? 'NULL'
      : choices.pick(choices.chance(shares[i].rare) ? rare : COMMON[family]);
    return `CAST(${text} AS ${type})`;
  };
  const rows = Array.from(
    { length: choices.pick([0, 1, 3, 5, 6, 8, 8, 8, 10, 10, 12, 12, 12, 16, 20, 20]) },
    () => `(${types.map(value).join(', ')})`,
  );
  const create = `CREATE OR REPLACE TABLE ${name} (${types.map(([type], i) => `${columns[i].sql} ${type}`).join(', ')})`;
  return {
    name,
    columns,
    statements: rows.length ? [create, `INSERT INTO ${name} VALUES ${rows.join(', ')}`] : [create],
  };
}

export function generateSchema(choices: Choices) {
  const tables = ['t0', 't1', 't2', 't3'].map((name) => generateTable(choices, name));
  return { tables, statements: tables.flatMap(({ statements }) => statements) };
}
