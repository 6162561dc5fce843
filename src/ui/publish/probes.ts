/** The queries that readers of published charts will cause, found by drawing the charts. */
import type { Lochan, QueryOptions } from '../../client';
import { present } from '../../core/errors';
import { findZone, UTC } from '../../core/zones';
import { underShared } from '../dashboards/dashboard';
import { named, type Model } from '../explore/model/fields';
import { loadModel } from '../explore/model/load';
import { describe } from '../explore/model/stored';
import { ask } from '../explore/queries/answer';
import { questionOf } from '../explore/queries/question';
import { Source } from '../explore/queries/source';
import { spelledOut, type Sql } from '../explore/queries/statement';
import type { Filter, View } from '../explore/state/view';
import type { Manifest } from '../manifest/schema';
import { choicesIn } from './choices';

export interface Probe {
  readonly chart: string;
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

/** All charts come first as they open, so that a reader's first sight needs only the smallest reflections. */
export async function* probesOf(
  db: Lochan,
  { charts, dashboards }: Manifest,
  signal: AbortSignal,
): AsyncGenerator<Probe> {
  async function probe(chart: string, view: View, model: Model, added: readonly Filter[]): Promise<Probe> {
    const source = new RecordingSource(db, model);
    await ask(questionOf({ ...view, filters: [...view.filters, ...added] }, model), source, signal);
    const by = added.map(({ dimension }) => named(model.dimensions, dimension)?.label ?? dimension);
    const label = by.length > 0 ? `${chart}, filtered by ${new Intl.ListFormat('en').format(by)}` : chart;
    return { chart, label, statements: [...source.sent].sort((a, b) => b.length - a.length) };
  }

  const shown = [];
  for (const { name, ...chart } of charts) {
    const dataset = present(await describe(db, chart.dataset), "a chart's dataset");
    const model = await loadModel(db, dataset, chart.definitions);
    const view = underShared(chart, dashboards.at(0) ?? { filters: [] }, model).value;
    shown.push({ name, view, model });
    yield probe(name, view, model, []);
  }
  const splits = charts.flatMap((chart) => chart.splits);
  for (const { name, view, model } of shown) {
    const zone = findZone(view.zone ?? 'UTC') ?? UTC;
    for (const added of await choicesIn(new Source(db, model), splits, zone)) yield probe(name, view, model, added);
  }
}
