import { BIGINT, decimalType, isFloating, isNumeric, typeName, VARCHAR, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import { outputOf } from '../../plan/traversal';
import type { Query } from '../../sql/ast';
import { parseQuery } from '../../sql/parser';
import type { Rows, StatementContext } from '../context';
import { collectValues, fieldsOf, rowsOf } from '../rows';

interface Statistic {
  readonly type: SqlType;
  /** An aggregate of the column `x`, which has `count` values, or nothing where its type has no such statistic. */
  readonly of: (x: string, type: SqlType, count: number) => string | false;
}

const isTemporal = ({ kind }: SqlType): boolean => ['date', 'time', 'timestamp', 'timestamptz'].includes(kind);

/** Quartiles need their values in memory, so a column with more than this many is sampled. */
const SAMPLE_SIZE = 200_000;

/** The three quartiles are one aggregate, so that a column's values are gathered once. */
const quartile = (place: number): Statistic => ({
  type: VARCHAR,
  of(x, type, count) {
    const sample = count > SAMPLE_SIZE ? ` FILTER (WHERE draw < ${SAMPLE_SIZE / count}::DOUBLE)` : '';
    const quartiles = `quantile_${isFloating(type) ? 'cont' : 'disc'}(${x}, [0.25, 0.5, 0.75])${sample}`;
    return (isNumeric(type) || isTemporal(type)) && `(${quartiles})[${place}]`;
  },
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

/** Once the values are counted, one query takes every statistic. Its one row is then cut into a row for each column. */
export async function summarizeQuery(query: Query, context: StatementContext): Promise<Rows> {
  const columns = outputOf(await context.bind(query));
  const names = columns.map((_, index) => ({ text: `c${index}`, span: query.span }));
  const tables = [{ name: { text: 'summarized', span: query.span }, columns: names, query }];
  const rowOf = async (sql: string): Promise<Value[]> => {
    const { batches } = await context.query({ ...parseQuery(sql), with: { recursive: false, tables } });
    return (await collectValues(batches))[0];
  };
  const counts = await rowOf(`SELECT ${names.map(({ text }) => `count(${text})`).join(', ')} FROM summarized`);
  const items = columns.flatMap(({ type }, index) =>
    Object.values(statistics).map(
      (statistic) =>
        `CAST(${statistic.of(names[index].text, type, Number(counts[index])) || 'NULL'} AS ${typeName(statistic.type)})`,
    ),
  );
  const values = await rowOf(`SELECT ${items.join(', ')} FROM (SELECT *, random() AS draw FROM summarized)`);
  const width = items.length / columns.length;
  return rowsOf(
    fields,
    columns.map(({ name, type }, index) => [name, typeName(type), ...values.slice(index * width, (index + 1) * width)]),
  );
}
