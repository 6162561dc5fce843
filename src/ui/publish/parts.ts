/** Rewrites what charts read as sorted, compressed Parquet parts. Of a view, only its own rows and columns go out. */
import type { Lochan, OutputFile } from '../../client';
import { present } from '../../core/errors';
import { quoteString } from '../../sql/names';
import type { Controls } from '../activity.svelte';
import { blobOf } from '../download';
import { named, type Model } from '../explore/model/fields';
import { loadModel } from '../explore/model/load';
import { describe } from '../explore/model/stored';
import type { Manifest } from '../manifest/schema';

type Chart = Manifest['charts'][number];

export interface Rewritten {
  /** It reads the parts, and nothing else. */
  readonly manifest: Manifest;
  /** By dataset. */
  readonly parts: ReadonlyMap<string, readonly File[]>;
}

export const partUrl = ({ name }: File): string => `data/${name}`;

/** Time comes first, since readers zoom in on it. A query then skips most row groups by their bounds. */
function orderFor({ dimensions }: Model, charts: readonly Chart[]): string[] {
  const names = charts.flatMap(({ splits, filters }) => [...splits, ...filters].map(({ dimension }) => dimension));
  const used = names.flatMap((name) => named(dimensions, name) ?? []);
  const time = [...used, ...dimensions].find(({ kind, isList }) => kind === 'time' && !isList);
  return [...new Set([time ?? [], used].flat().flatMap(({ sql, isList }) => (isList ? [] : sql)))];
}

/** Parquet does not tell that a number has few values, so its splits must say that they want no bins. */
function keepingBins(chart: Chart, { dimensions }: Model): Chart {
  const splits = chart.splits.map((split) => {
    const dimension = named(dimensions, split.dimension);
    return dimension?.kind === 'number' && !dimension.isContinuous ? { ...split, bin: split.bin ?? 'none' } : split;
  });
  return { ...chart, splits };
}

async function written(
  db: Lochan,
  query: string,
  stem: string,
  partBytes: number,
  controls: Controls,
): Promise<File[]> {
  const files: File[] = [];
  const onFile = async (file: OutputFile): Promise<unknown> => files.push(new File([await blobOf(file)], file.name));
  const sql = `COPY (${query}) TO ${quoteString(stem)} (FORMAT parquet, COMPRESSION zstd, FILE_SIZE_BYTES ${partBytes})`;
  const job = db.submit(sql, { signal: controls.signal, onFile });
  job.subscribe(controls.onProgress);
  await job.profile().finally(() => job.release());
  return files;
}

export async function rewrite(db: Lochan, given: Manifest, partBytes: number, controls: Controls): Promise<Rewritten> {
  const parts = new Map<string, File[]>();
  let { charts } = given;
  for (const path of new Set(charts.map(({ dataset }) => dataset))) {
    const own = charts.filter(({ dataset }) => dataset === path);
    const dataset = present(await describe(db, path), "a chart's dataset");
    const model = await loadModel(
      db,
      dataset,
      own.flatMap(({ definitions = [] }) => definitions),
    );
    const order = orderFor(model, own);
    const stem = `${parts.size + 1}-${dataset.name.replace(/\W+/g, '-').slice(0, 40)}`;
    const sorted = `FROM ${dataset.path} ${order.length > 0 ? `ORDER BY ${order.join(', ')}` : ''}`;
    // Readers learn the columns from the first file, so that one has no rows.
    const files = [
      ...(await written(db, `FROM ${dataset.path} LIMIT 0`, `${stem}-columns`, partBytes, controls)),
      ...(await written(db, sorted, `${stem}-part`, partBytes, controls)),
    ];
    parts.set(path, files);
    charts = charts.map((chart) => (own.includes(chart) ? keepingBins(chart, model) : chart));
  }
  const options = { immutable: true, hivePartitioning: false };
  const sources = Array.from(parts, ([name, files]) => ({ name, url: files.map(partUrl), options }));
  return { manifest: { ...given, sources, views: [], charts }, parts };
}
