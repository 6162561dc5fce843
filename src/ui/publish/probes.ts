/** The queries that readers of published charts will cause, found by drawing the charts. */
import type { Lochan, QueryOptions } from '../../client';
import { present } from '../../core/errors';
import { underShared } from '../dashboards/dashboard';
import type { Model } from '../explore/model/fields';
import { loadModel } from '../explore/model/load';
import { describe } from '../explore/model/stored';
import { ask } from '../explore/queries/answer';
import { questionOf } from '../explore/queries/question';
import { Source } from '../explore/queries/source';
import { spelledOut, type Sql } from '../explore/queries/statement';
import type { Filter, View } from '../explore/state/view';
import type { Manifest } from '../manifest/schema';

export interface Probe {
  /** What a reader would be looking at. */
  readonly label: string;
  readonly statements: readonly string[];
}

class RecordingSource extends Source {
  readonly sent = new Set<string>();

  override request(sql: Sql, signal?: AbortSignal): [text: string, options: QueryOptions] {
    this.sent.add(spelledOut(sql));
    return super.request(sql, signal);
  }
}

/** A filter on some value of each dimension that a reader can choose a value of. */
async function choicesIn(db: Lochan, model: Model, names: ReadonlySet<string>, signal: AbortSignal): Promise<Filter[]> {
  const filters: Filter[] = [];
  for (const { name, sql, kind, isList, isContinuous } of model.dimensions) {
    if (!names.has(name) || isList || isContinuous || kind === 'time') continue;
    const query = `SELECT ${sql} AS value FROM ${model.path} WHERE (${sql}) IS NOT NULL LIMIT 1`;
    const [row] = await db.rows<{ value: string }>(query, { signal });
    if (row) filters.push({ kind: 'values', dimension: name, values: [row.value] });
  }
  return filters;
}

/**
 * A chart comes first as it opens, so that a reader's first sight needs only the smallest reflections. Then those with
 * more filters come first, since what covers them covers the others.
 */
export async function* probesOf(
  db: Lochan,
  { charts, dashboards }: Manifest,
  signal: AbortSignal,
): AsyncGenerator<Probe> {
  const shared = dashboards.at(0) ?? { filters: [] };
  const split = new Set(charts.flatMap(({ splits }) => splits.map(({ dimension }) => dimension)));
  const passes = ['first sight', 'filtered'] as const;
  for (const [pass, { name, ...chart }] of passes.flatMap((pass) => charts.map((chart) => [pass, chart] as const))) {
    const model = await loadModel(
      db,
      present(await describe(db, chart.dataset), "a chart's dataset"),
      chart.definitions,
    );
    const view: View = underShared(chart, shared, model).value;
    const choices = await choicesIn(db, model, split, signal);
    for (const added of pass === 'first sight'
      ? [[]]
      : [...(choices.length > 1 ? [choices] : []), ...choices.map((choice) => [choice])]) {
      const source = new RecordingSource(db, model);
      await ask(questionOf({ ...view, filters: [...view.filters, ...added] }, model), source, signal);
      const by = new Intl.ListFormat('en').format(added.map(({ dimension }) => dimension));
      yield {
        label: by ? `${name}, filtered by ${by}` : name,
        statements: [...source.sent].sort((a, b) => b.length - a.length),
      };
    }
  }
}
