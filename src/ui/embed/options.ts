/** What an embed's address asks for. */
import * as v from 'valibot';
import type { Shared, Tile } from '../dashboards/dashboard';
import { blankView, type View } from '../explore/state/view';
import { byName, checked, faultIn, hostSchema, type Manifest } from '../manifest/schema';

const name = v.optional(v.string());
const names = v.pipe(
  v.string(),
  v.transform((text) => text.split(',').flatMap((part) => part.trim() || [])),
);

const optionsSchema = v.object({
  workspace: name,
  share: name,
  lesson: name,
  mode: v.optional(v.picklist(['sql', 'result', 'chart', 'explorer', 'dashboard'])),
  sql: name,
  query: name,
  chart: name,
  dataset: name,
  dashboard: name,
  kind: v.optional(v.picklist(['line', 'area', 'bar', 'histogram', 'scatter', 'heatmap'])),
  theme: v.optional(v.picklist(['light', 'dark', 'auto']), 'auto'),
  readonly: v.pipe(
    v.optional(v.picklist(['', 'true', 'false']), 'false'),
    v.transform((given) => given !== 'false'),
  ),
  height: v.optional(v.literal('auto')),
  dimensions: v.optional(names),
  hosts: v.pipe(names, v.array(hostSchema)),
});

export type Options = v.InferOutput<typeof optionsSchema>;

export function readOptions(search: string): Options {
  const params = new URLSearchParams(search);
  const hosts = params.getAll('hosts').join().replaceAll(' ', ',');
  return checked(optionsSchema, { ...Object.fromEntries(params), hosts });
}

/** What is shown. The reader and the embedder change it, and it outlasts the workers. */
export type Subject =
  | { readonly kind: 'sql'; readonly mode: 'sql' | 'result' | 'chart'; readonly sql: string }
  | { readonly kind: 'view'; readonly mode: 'chart' | 'explorer'; readonly view: View }
  | {
      readonly kind: 'dashboard';
      readonly name: string;
      readonly tiles: readonly (Tile & { readonly shows: View })[];
      readonly shared: Shared;
    };

export type SubjectOf<Kind extends Subject['kind']> = Extract<Subject, { kind: Kind }>;

/** Without a name, the first. */
function find<Item extends { name: string }>(items: readonly Item[], field: string, wanted?: string): Item {
  const found = wanted === undefined ? items.at(0) : byName(items, wanted);
  if (found) return found;
  throw faultIn(field, `The workspace has no ${field}${wanted === undefined ? '' : ` "${wanted}"`}`);
}

function defaultMode(options: Options, { dashboards, charts }: Manifest): NonNullable<Options['mode']> {
  if ((options.sql ?? options.query) !== undefined) return options.kind ? 'chart' : 'sql';
  if (options.dataset) return 'explorer';
  if (options.chart) return 'chart';
  return options.dashboard || dashboards.length > 0 ? 'dashboard' : charts.length > 0 ? 'chart' : 'sql';
}

export function subjectOf(options: Options, manifest: Manifest): Subject {
  const { mode = defaultMode(options, manifest), sql, query } = options;
  const { queries, charts, dashboards, views, sources } = manifest;
  const chartNamed = (wanted?: string): View => {
    const { name, ...view } = find(charts, 'chart', wanted);
    return { title: mode === 'explorer' ? undefined : name, ...view };
  };
  if (mode === 'dashboard') {
    const { name, tiles, ...shared } = find(dashboards, 'dashboard', options.dashboard);
    const shown = tiles.map(({ chart, ...size }, index) => ({
      ...size,
      dataset: String(index),
      view: chart,
      shows: chartNamed(chart),
    }));
    return { kind: 'dashboard', name, tiles: shown, shared };
  }
  if (mode === 'explorer') {
    const startsBlank = !options.chart && (options.dataset || charts.length === 0);
    const dataset = startsBlank && (options.dataset ?? find([...views, ...sources], 'dataset').name);
    return { kind: 'view', mode, view: dataset ? blankView(dataset) : chartNamed(options.chart) };
  }
  if (mode === 'chart' && (sql ?? query) === undefined && (options.chart || charts.length > 0))
    return { kind: 'view', mode, view: chartNamed(options.chart) };
  return { kind: 'sql', mode, sql: sql ?? (query || queries.length > 0 ? find(queries, 'query', query).sql : '') };
}
