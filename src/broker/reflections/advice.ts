/** SUGGEST REFLECTIONS and OPTIMIZE REFLECTIONS. */
import type { Dataset } from '../../catalog/dataset';
import { pathName, shortPath } from '../../catalog/path';
import type { ReflectionLayout } from '../../catalog/reflection';
import { BIGINT, VARCHAR } from '../../core/types';
import type { Value } from '../../core/values';
import { isTemporal, suggestFields } from '../../reflections/advice/profile';
import type { Query } from '../../sql/ast';
import { phrase, quoteName, quotePath } from '../../sql/names';
import type { Background, Rows, StatementContext } from '../context';
import { fieldsOf, rowsOf } from '../rows';
import { nameFor, optimize, reasonFor, recommendAll } from './automatic/optimize';
import { layoutFor } from './automatic/sizes';
import { anchorText } from './binding';
import { coveringFor } from './covering';
import { profileOf } from './profiling';
import { spellDimensions, spellMeasures, spellNames } from './spelling';

const suggestionFields = fieldsOf({
  dataset_name: VARCHAR,
  type: VARCHAR,
  display_columns: VARCHAR,
  dimensions: VARCHAR,
  measures: VARCHAR,
  sort_columns: VARCHAR,
  estimated_rows: BIGINT,
  estimated_saving_millis: BIGINT,
  download_bytes: BIGINT,
  reason: VARCHAR,
  statement: VARCHAR,
});

interface Grounds {
  readonly reason: string;
  readonly rowCount?: number;
  readonly savedMillis?: number;
  readonly downloadBytes?: number;
}

/** A free name for the view that a user needs in order to have a reflection with joins or expressions. */
function viewFor({ path }: Dataset, { snapshot }: StatementContext): string[] {
  for (let suffix = 1; ; suffix++) {
    const view = [`${path[path.length - 1]}_view_${suffix}`];
    if (!snapshot.find(view)) return view;
  }
}

function suggestion(
  dataset: Dataset,
  layout: ReflectionLayout,
  grounds: Grounds,
  statement: StatementContext,
): Value[] {
  const lists = [
    spellNames(layout.display),
    spellDimensions(layout.dimensions),
    spellMeasures(layout.measures),
    spellNames(layout.sortBy),
  ];
  const clauses = ['DISPLAY', 'DIMENSIONS', 'MEASURES', 'LOCALSORT BY'].map(
    (word, i) => lists[i] && `${word} (${lists[i]})`,
  );
  const isRaw = layout.type === 'raw';
  const name = quoteName(nameFor(dataset, layout, statement.snapshot, isRaw ? 'raw' : 'totals'));
  const view = layout.computed && viewFor(dataset, statement);
  const start = `ALTER DATASET ${quotePath(view ?? shortPath(dataset.path))} CREATE ${layout.type.toUpperCase()} REFLECTION ${name} USING`;
  const figures = [grounds.rowCount, grounds.savedMillis, grounds.downloadBytes];
  return [
    pathName(dataset.path),
    isRaw ? 'RAW' : 'AGGREGATION',
    ...lists,
    ...figures.map((figure) => (figure === undefined || figure === Infinity ? null : BigInt(Math.round(figure)))),
    grounds.reason,
    phrase(view && `CREATE VIEW ${quotePath(view)} AS ${anchorText(dataset, layout)};`, start, ...clauses),
  ];
}

export async function suggestFromData(dataset: Dataset, statement: StatementContext): Promise<Rows> {
  statement.job.isLookUp = true;
  const { columns, rowCount } = await profileOf(dataset, statement);
  const names = columns.map(({ name }) => name);
  const sortBy = columns
    .filter(isTemporal)
    .slice(0, 1)
    .map(({ name }) => name);
  const raw: ReflectionLayout = { ...layoutFor({ dimensions: [], measures: [] }), type: 'raw', display: names, sortBy };
  const rows = [suggestion(dataset, raw, { reason: 'All columns.', rowCount }, statement)];
  const fields = suggestFields(columns, rowCount);
  const grounds = {
    reason: 'Columns with few values are dimensions, and other numbers are measures.',
    rowCount: fields.rowCount,
  };
  if (fields.dimensions.length + fields.measures.length > 0)
    rows.push(suggestion(dataset, { ...layoutFor(fields), sortBy: [] }, grounds, statement));
  return rowsOf(suggestionFields, rows);
}

export async function suggestForQuery(query: Query, statement: StatementContext): Promise<Rows> {
  statement.job.isLookUp = true;
  const rows = (await coveringFor(query, statement)).map(({ dataset, layout }) => {
    const reason = `It has the ${layout.type === 'raw' ? 'columns' : 'dimensions and measures'} that the query needs.`;
    return suggestion(dataset, layout, { reason }, statement);
  });
  return rowsOf(suggestionFields, rows);
}

export async function suggestFromHistory(statement: StatementContext, background: Background): Promise<Rows> {
  const rows = (await recommendAll(background, statement.signal)).map((recommendation) => {
    const { dataset, estimate, downloadBytes } = recommendation;
    const reason = phrase(
      reasonFor(recommendation),
      !estimate && 'It is not built unasked, since that would download much more than they did.',
    );
    return suggestion(dataset, layoutFor(recommendation), { ...estimate, downloadBytes, reason }, statement);
  });
  return rowsOf(suggestionFields, rows);
}

export async function optimizeNow({ signal }: StatementContext, background: Background): Promise<Rows> {
  const actions = await optimize(background, signal);
  return rowsOf(
    fieldsOf({ action: VARCHAR, reflection_name: VARCHAR, dataset_name: VARCHAR, reason: VARCHAR }),
    actions.map(({ action, name, dataset, reason }) => [action, name, dataset, reason]),
  );
}
