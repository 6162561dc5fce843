import { expect, test } from 'vitest';
import { formatSql } from '../../src/ui/query/format';

test.each([
  `select /*+ NO_REFLECTIONS */ "a  b", 'it''s  so' from "@home".t -- a  note\nwhere größe // 2 = $1`,
  `from t select {a: [1, 2][1:2]}, list_transform(l, x -> x + 1), j->>'k', 1_000, x::date, f(n := -1)`,
  'alter  table t create aggregate reflection r using dimensions (d by day) measures (x (sum, approximate count distinct))',
  "create stream s into t from generator (rate 5); select count(Name.Url) within record from 'https://h/a.json'",
  'select a as end, t.select, case when a then 1 end from t where b between 1 and 2',
])('formatting changes only the space in %s', (sql) => {
  const formatted = formatSql(sql);
  expect(formatted).not.toBe(sql);
  expect(formatted.replace(/\s/g, '')).toBe(sql.replace(/\s/g, ''));
  expect(formatSql(formatted)).toBe(formatted);
});

test('SQL that cannot be laid out is refused by name', () => {
  expect(() => formatSql("SELECT 'open")).toThrow('never closed');
  expect(() => formatSql('SELECT (1')).toThrow('left as it is');
});
