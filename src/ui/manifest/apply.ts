/** Makes in an empty workspace what a manifest defines. */
import type { Lochan } from '../../client';
import { quoteName, quotePath, quoteString } from '../../sql/names';
import { parse, parseQuery } from '../../sql/parser';
import { asLochanError } from '../activity.svelte';
import { partsOf } from '../catalog/paths';
import { byName, faultIn, type Manifest } from './schema';

const spelled = (name: string): string => quotePath(partsOf(name));

/** In `s3:` and `hf:` paths, `?` and `#` are nothing special. */
const absolute = (url: string, base: string): string => (/^(s3a?|hf):/i.test(url) ? url : new URL(url, base).href);

async function blaming<T>(field: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw faultIn(field, error instanceof Error ? error.message : asLochanError(error).message);
  }
}

async function addSource(db: Lochan, source: Manifest['sources'][number], base: string): Promise<unknown> {
  const { name, url, space, options } = source;
  const urls = [url].flat().map((one) => absolute(one, base));
  if (!space) return db.addUrl(partsOf(name), urls, options);
  if (urls.length > 1) throw new Error('A space has one URL.');
  return db.addSource(name, urls[0], options);
}

function reflectionSql({ dataset, name, url, using = '' }: Manifest['reflections'][number], base: string): string {
  const kind = url ? 'EXTERNAL' : /^\s*display/i.test(using) ? 'RAW' : 'AGGREGATE';
  const layout = url ? quoteString(absolute(url, base)) : using;
  const sql = `ALTER DATASET ${spelled(dataset)} CREATE ${kind} REFLECTION ${quoteName(name)} USING ${layout}`;
  if (parse(sql).length > 1) throw new Error('It has a second statement.');
  return sql;
}

/** Relative URLs start at `base`. A failure names the field that it came from. */
export async function applyDatasets(db: Lochan, manifest: Manifest, base: string): Promise<void> {
  // Exported reflections are opened beside the sources, and not a round trip later. Their faults are told below.
  const opening = Promise.allSettled(
    manifest.reflections.map(async ({ url }) => url && db.sql(`FROM ${quoteString(absolute(url, base))} LIMIT 0`)),
  );
  await Promise.all(
    manifest.sources.map((source, index) => blaming(`sources[${index}]`, () => addSource(db, source, base))),
  );
  for (const [index, { name, sql, columns }] of manifest.views.entries()) {
    await blaming(`views[${index}].sql`, async () => {
      parseQuery(sql.replace(/;\s*$/, ''));
      const names = columns.length > 0 ? `(${columns.map(quoteName).join(', ')})` : '';
      await db.sql(`CREATE VIEW ${spelled(name)} ${names} AS ${sql}`);
    });
  }
  // Once here, or else each reflection would open a file for the columns.
  const anchors = new Set(manifest.reflections.map(({ dataset }) => dataset));
  await Promise.allSettled([opening, ...Array.from(anchors, async (name) => db.sql(`FROM ${spelled(name)} LIMIT 0`))]);
  await Promise.all(
    manifest.reflections.map((one, index) =>
      blaming(`reflections[${index}]`, async () => db.sql(reflectionSql(one, base))),
    ),
  );
}

/** Stores the queries, charts and dashboards where the workbench keeps its own. Their datasets must be there. */
export async function applyDocuments({ documents }: Lochan, { queries, charts, dashboards }: Manifest): Promise<void> {
  for (const [index, { name, sql }] of queries.entries())
    await blaming(`queries[${index}].name`, () => documents.put({ kind: 'query', name, value: { sql } }));
  const saved = [];
  for (const [index, { name, ...value }] of charts.entries()) {
    const chart = { kind: 'view', name, value, dataset: partsOf(value.dataset) };
    saved.push(await blaming(`charts[${index}]`, () => documents.put(chart)));
  }
  for (const [index, { name, tiles, ...shared }] of dashboards.entries()) {
    const placed = [];
    for (const { chart, ...size } of tiles)
      placed.push({ ...size, view: chart, dataset: byName(saved, chart)?.dataset?.id });
    const value = { ...shared, tiles: placed };
    await blaming(`dashboards[${index}].name`, () => documents.put({ kind: 'dashboard', name, value }));
  }
}
