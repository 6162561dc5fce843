import type { Dataset } from '../../catalog/dataset';
import type { Field } from '../../core/types';
import { estimateRows } from '../../plan/cost';
import { outputOf } from '../../plan/traversal';
import { isLabel, isTemporal, type ColumnProfile } from '../../reflections/advice/profile';
import { summarize } from '../../segments/statistics';
import { quoteName, quotePath } from '../../sql/names';
import { parseQuery } from '../../sql/parser';
import type { StatementContext } from '../context';
import { collectValues } from '../rows';
import { allRowsOf } from './binding';

const SAMPLE_ROWS = 10_000;
const MICROS_A_DAY = 86_400e6;

/** The first rows of a table may all be of one kind or day, so its statistics count where it has them. */
function knownDistinct(dataset: Dataset, column: Field, index: number): number | undefined {
  if (dataset.kind === 'view') return undefined;
  const { min, max, distinctCount } = summarize(dataset.table.segments, dataset.table.columns[index].field);
  if (!isTemporal(column)) return dataset.table.stored ? distinctCount : undefined;
  const days = (Number(max) - Number(min)) / (column.type.kind === 'date' ? 1 : MICROS_A_DAY) + 1;
  return Number.isNaN(days) ? undefined : Math.min(days, distinctCount ?? Infinity);
}

/** Reads the first rows of the columns that could be dimensions. */
export async function profileOf(
  dataset: Dataset,
  statement: StatementContext,
): Promise<{ columns: ColumnProfile[]; rowCount: number }> {
  const plan = await statement.bind(allRowsOf(dataset));
  const fields = outputOf(plan).map(({ name, type }) => ({ name, type }));
  const items = fields.flatMap((field) => {
    const name = quoteName(field.name);
    if (isTemporal(field)) return [`count(DISTINCT CAST(${name} AS DATE))`, '0'];
    if (!isLabel(field) && field.type.kind !== 'integer') return ['0', '0'];
    return [`count(DISTINCT ${name})`, field.type.kind === 'varchar' ? `max(length(${name}))` : '0'];
  });
  const sql = `SELECT count(*), ${items.join(', ')} FROM (FROM ${quotePath(dataset.path)} LIMIT ${SAMPLE_ROWS})`;
  const [row] = await collectValues(statement.run(await statement.bind(parseQuery(sql))));
  const [sampled, ...figures] = row.map(Number);
  const rowCount = sampled < SAMPLE_ROWS ? sampled : Math.max(sampled, estimateRows(await statement.normalize(plan)));
  const columns = fields.map((field, i) => {
    const [seen, width] = figures.slice(2 * i);
    // Values that rarely repeat in the sample go on being new.
    const guess = seen > sampled / 2 ? (seen * rowCount) / sampled : seen;
    return { ...field, width, distinctCount: knownDistinct(dataset, field, i) ?? guess };
  });
  return { columns, rowCount };
}
