import { BIGINT, decimalType, isFloating, isNumeric, typeName, VARCHAR, type SqlType } from '../../core/types';
import { outputOf } from '../../plan/traversal';
import type { Query } from '../../sql/ast';
import { parseQuery } from '../../sql/parser';
import type { Rows, StatementContext } from '../context';
import { collectValues, fieldsOf, rowsOf } from '../rows';

interface Statistic {
  readonly type: SqlType;
  /** An aggregate of the column `x`, or nothing where its type has no such statistic. */
  readonly of: (x: string, type: SqlType) => string | false;
}

const isTemporal = ({ kind }: SqlType): boolean => ['date', 'time', 'timestamp', 'timestamptz'].includes(kind);

/** The three quartiles are one aggregate, so that a column's values are gathered once. */
const quartile = (place: number): Statistic => ({
  type: VARCHAR,
  of: (x, type) =>
    (isNumeric(type) || isTemporal(type)) &&
    `quantile_${isFloating(type) ? 'cont' : 'disc'}(${x}, [0.25, 0.5, 0.75])[${place}]`,
});

const statistics: Record<string, Statistic> = {
  min: { type: VARCHAR, of: (x) => `min(${x})` },
  max: { type: VARCHAR, of: (x) => `max(${x})` },
  approx_unique: { type: BIGINT, of: (x) => `least(approx_count_distinct(${x}), count(${x}))` },
  avg: { type: VARCHAR, of: (x, type) => (isNumeric(type) || isTemporal(type)) && `avg(${x})` },
  std: {
    type: VARCHAR,
    // The deviation of an infinity or a NaN is an error.
    of: (x, type) => isNumeric(type) && `stddev_samp(${x})${isFloating(type) ? ` FILTER (WHERE isfinite(${x}))` : ''}`,
  },
  q25: quartile(1),
  q50: quartile(2),
  q75: quartile(3),
  count: { type: BIGINT, of: () => 'count(*)' },
  null_percentage: { type: decimalType(9, 2), of: (x) => `100 * (1 - count(${x}) / nullif(count(*), 0))` },
};

const fields = [
  ...fieldsOf({ column_name: VARCHAR, column_type: VARCHAR }),
  ...Object.entries(statistics).map(([name, { type }]) => ({ name, type })),
];

/** One query takes every statistic of every column. Its one row is then cut into a row for each column. */
export async function summarizeQuery(query: Query, context: StatementContext): Promise<Rows> {
  const columns = outputOf(await context.bind(query));
  const names = columns.map((_, index) => ({ text: `c${index}`, span: query.span }));
  const items = columns.flatMap(({ type }, index) =>
    Object.values(statistics).map(
      (statistic) => `CAST(${statistic.of(names[index].text, type) || 'NULL'} AS ${typeName(statistic.type)})`,
    ),
  );
  const summary = parseQuery(`SELECT ${items.join(', ')} FROM summarized`);
  const tables = [{ name: { text: 'summarized', span: query.span }, columns: names, query }];
  const [values] = await collectValues(
    (await context.query({ ...summary, with: { recursive: false, tables } })).batches,
  );
  const width = items.length / columns.length;
  return rowsOf(
    fields,
    columns.map(({ name, type }, index) => [name, typeName(type), ...values.slice(index * width, (index + 1) * width)]),
  );
}
