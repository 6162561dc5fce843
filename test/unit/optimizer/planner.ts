import type { Table } from '../../../src/catalog/table';
import { BIGINT, DATE, INTEGER, VARCHAR } from '../../../src/core/types';
import { Executor } from '../../../src/exec/executor';
import { bindQuery } from '../../../src/plan/bind';
import { PlanContext } from '../../../src/plan/context';
import { finish, normalize, type OptimizerOptions } from '../../../src/plan/optimize';
import { parse } from '../../../src/sql/parser';

const numbers = (distinctCount: number, nullCount = 0) => ({
  type: INTEGER,
  min: 1,
  max: distinctCount,
  distinctCount,
  nullCount,
});
const texts = (distinctCount: number) => ({ type: VARCHAR, min: '', max: 'z', distinctCount, nullCount: 0 });

/** A table that is all statistics and no rows. Its first column is sorted. */
function table(name: string, rowCount: number, columns: object, { segmentCount = 1, stored = true } = {}): Table {
  const entries = Object.entries(columns);
  const segments = Array.from({ length: segmentCount }, (_, i) => {
    const statistics = entries.map(([, column]) => ({ ...column, byteCount: rowCount }));
    const share = statistics[0].max / segmentCount;
    Object.assign(statistics[0], { min: i * share + 1, max: (i + 1) * share, distinctCount: share, unique: true });
    return { id: `${name}${i}`, rowCount: rowCount / segmentCount, statistics };
  });
  return {
    id: name,
    name,
    version: '1',
    stored,
    segments,
    columns: entries.map(([name, { type }], field) => ({ field, name, type })),
  };
}

const sales = {
  sale: numbers(1_000_000),
  buyer: numbers(10_000),
  product: numbers(1000),
  amount: numbers(100, 50),
  day: { type: DATE, min: 19_723, max: 20_088, distinctCount: 366, nullCount: 0 },
  note: texts(50_000),
};

const TABLES = [
  table('sales', 1_000_000, sales, { segmentCount: 10 }),
  table('remote_sales', 1_000_000, sales, { segmentCount: 10, stored: false }),
  table('customers', 10_000, {
    customer: numbers(10_000),
    city: texts(100),
    age: numbers(80, 10),
    credit: { type: BIGINT, nullCount: 5 },
  }),
  table('products', 1000, { item: numbers(1000), kind: texts(20), size: numbers(10) }),
];

const executor = new Executor({
  index: 0,
  memoryLimit: 2 ** 28,
  readStripes: () => Promise.reject(new Error('No rows')),
});

export function planOf(sql: string, options: OptimizerOptions = {}) {
  const context = new PlanContext((expr) => executor.evaluate(expr, { timeZone: 'UTC', now: 0n }));
  const lookup = ({ path }) => ({ kind: 'table', table: TABLES.find(({ name }) => name === path[0]) });
  const { plan } = bindQuery(parse(sql)[0], { context, lookup, datasetNames: () => [] });
  const checked = { check: true, ...options };
  return finish(normalize(plan, context, checked), context, checked);
}
