import { expect, test } from 'vitest';
import { fileNameIn, freeName, nameForFile } from '../../../src/ui/names';
import { listFields, readLayout } from '../../../src/ui/reflections/layout';
import { suggestLayout } from '../../../src/ui/reflections/suggest';

test.each([
  ['Sales (Q1).csv.gz', 'sales_q1'],
  ['part-0.snappy.parquet', 'part_0'],
  ['report.v2.csv', 'report_v2'],
  ['Données.CSV', 'données'],
  ['.csv', 'data'],
  ['plain', 'plain'],
])('the file %s becomes the dataset %s', (file, name) => expect(nameForFile(file)).toBe(name));

test.each([
  ['https://example.org/a/My%20trips.parquet?signature=a/b#c', 'My trips.parquet'],
  ['https://example.org/100%+a&b.csv', '100%+a&b.csv'],
  ['https://example.org/export/', 'export'],
])('%s names the file %s', (url, file) => expect(fileNameIn(url)).toBe(file));

test('a free name differs from the others in more than case', () => {
  expect(freeName('sales', ['Sales', 'SALES_2'])).toBe('sales_3');
});

const orders = {
  row_count: 1_000_000,
  columns: [
    ['order_id', 'BIGINT', 1_000_000],
    ['comment', 'VARCHAR', 900_000],
    ['store_id', 'INTEGER', 100],
    ['group', 'VARCHAR', 5],
    ['placed, at', 'TIMESTAMP', 500_000],
    ['price', 'DECIMAL(9,2)', 30_000],
    ['wait', 'INTERVAL', 60],
  ].map(([name, type, distinct_count]) => ({ name, type, distinct_count })),
};

test('an aggregation reflection is suggested by few groups, and measures no keys', () => {
  expect(listFields(suggestLayout(orders, 'AGGREGATION'))).toMatchObject({
    dimensions: '"group", store_id, "placed, at" BY MONTH',
    measures: 'price (SUM, COUNT, MIN, MAX)',
  });
});

test.each(['RAW', 'AGGREGATION'])('the fields of a %s reflection are read back from their SQL', async (type) => {
  const layout = suggestLayout(orders, type);
  expect(await readLayout(listFields(layout))).toEqual(layout);
});
