/** Builds the reflections that spare readers the data. */
import type { Lochan } from '../../client';
import { quoteName, quotePath, quoteString } from '../../sql/names';
import { parse } from '../../sql/parser';
import { blobOf } from '../download';
import type { Manifest } from '../manifest/schema';
import { probesOf } from './probes';

/** A larger reflection is no small download. */
const MOST_ROWS = 200_000;

export interface Coverage {
  /** With the reflections, and any views that they are built on. */
  readonly manifest: Manifest;
  readonly files: ReadonlyMap<string, Blob>;
  /** What will still read the data. */
  readonly uncovered: readonly string[];
}

interface Built {
  readonly dataset: string;
  readonly name: string;
  readonly rows: number;
}

const BUILT = `SELECT d.path AS dataset, reflection_name AS name, record_count AS "rows"
  FROM sys.reflections JOIN sys.datasets d USING (dataset_id)`;

/** `db` has the manifest's datasets and no reflections, and is thrown away afterwards. */
export async function cover(db: Lochan, manifest: Manifest, signal: AbortSignal): Promise<Coverage> {
  const views = [...manifest.views];
  const tried = new Set<string>();
  const uncovered = new Set<string>();
  const options = { signal };

  async function build(statement: string): Promise<void> {
    await db.sql(statement, options);
    for (const made of parse(statement))
      if (made.kind === 'createView') views.push({ name: quotePath(made.name.path), sql: made.sql, columns: [] });
    for (const { dataset, name, rows } of await db.rows<Built>(BUILT))
      if (rows === 0 || rows > MOST_ROWS) await db.sql(`ALTER DATASET ${dataset} DROP REFLECTION ${quoteName(name)}`);
  }

  /** Nothing is suggested either for a query that no reflection could serve. */
  async function isAccelerated(query: string): Promise<boolean> {
    const job = db.submit(query, options);
    const { reflections, rowsScanned } = await job.profile().finally(() => job.release());
    return rowsScanned === 0 || reflections.some(({ outcome }) => outcome === 'used');
  }

  async function covers(query: string): Promise<boolean> {
    for (;;) {
      const [next] = await db.rows<Record<string, string>>(`SUGGEST REFLECTIONS FOR ${query}`, options);
      if (!next) return isAccelerated(query);
      const layout = [next.dataset_name, next.dimensions, next.measures].join('\n');
      if (next.type !== 'AGGREGATION' || tried.has(layout)) return false;
      tried.add(layout);
      await build(next.statement);
    }
  }

  for await (const { chart, label, statements } of probesOf(db, manifest, signal)) {
    // Its readers are reading the data already.
    if (uncovered.has(chart)) continue;
    for (const query of statements) if (!(await covers(query))) uncovered.add(label);
  }

  const files = new Map<string, Blob>();
  const reflections = [];
  for (const { dataset, name } of await db.rows<Built>(BUILT)) {
    const url = `reflections/${files.size + 1}.parquet`;
    const sql = `ALTER DATASET ${dataset} EXPORT REFLECTION ${quoteName(name)} TO ${quoteString(url)}`;
    await db.sql(sql, { signal, onFile: async (file) => files.set(url, await blobOf(file)) });
    reflections.push({ dataset, name, url });
  }
  return { manifest: { ...manifest, views, reflections }, files, uncovered: [...uncovered] };
}
