import { expect, test } from 'vitest';
import { fileNameIn, freeName, nameForFile } from '../../../src/ui/names';
import { emptyLayout, listFields, readLayout } from '../../../src/ui/reflections/layout';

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

test.each([
  { ...emptyLayout('RAW'), display: ['group', 'placed, at'], sortBy: ['placed, at'] },
  {
    ...emptyLayout('AGGREGATION'),
    dimensions: [{ column: 'group' }, { column: 'placed, at', grain: 'month' }],
    measures: [{ column: 'price', kinds: ['sum', 'max'] }],
    partitionBy: [{ column: 'placed, at', grain: 'year' }],
  },
  emptyLayout('AGGREGATION'),
])('the fields of a $type reflection are read back from their SQL', async (layout) => {
  expect(await readLayout(listFields(layout))).toEqual(layout);
});
