/** The samples that open in one click. Each adds what is missing of its data, under names that are free. */
import type { LucideIcon } from '@lucide/svelte';
import Activity from '@lucide/svelte/icons/activity';
import Plane from '@lucide/svelte/icons/plane';
import Radio from '@lucide/svelte/icons/radio';
import { LochanError } from '../../client';
import type { Controls } from '../activity.svelte';
import type { Dataset } from '../catalog/items';
import { Import } from '../data/imports.svelte';
import { AIRPORTS, EARTHQUAKES, FLIGHTS, sampleUrl, type SampleFile } from '../data/samples';
import { freeName } from '../names';
import type { Workbench } from '../workbench.svelte';

interface Showcase {
  readonly title: string;
  readonly blurb: string;
  readonly Icon: LucideIcon;
  /** Adds the data, and gives a query of it. */
  readonly prepare: (workbench: Workbench, controls: Controls) => Promise<string>;
}

export async function addSample(sample: SampleFile, workbench: Workbench, controls: Controls): Promise<Dataset> {
  const { catalog, imports } = workbench;
  const find = (): Dataset | undefined => catalog.datasets.find(({ url }) => url === sampleUrl(sample));
  await workbench.started;
  const name = freeName(
    sample.name,
    catalog.datasets.map((dataset) => dataset.name),
  );
  if (!find()) await imports.attend(new Import(sampleUrl(sample), { name, isQuiet: true }), controls);
  const dataset = find();
  if (!dataset) throw new LochanError('not_found', `The ${sample.name} sample was dropped while it was being added.`);
  return dataset;
}

async function addEdits(workbench: Workbench, controls: Controls): Promise<string> {
  const { catalog } = workbench;
  const db = await workbench.started;
  const streams = await db.rows<{ name: string; dataset_id: string; connector: string }>('FROM sys.streams');
  const live = streams.find(({ name, connector }) => connector === 'GENERATOR' && /^live_edits(_\d+)?$/.test(name));
  const existing = catalog.datasets.find(({ dataset_id }) => dataset_id === live?.dataset_id);
  if (existing) return existing.path;
  const table = freeName(
    'edits',
    catalog.datasets.map(({ name }) => name),
  );
  const stream = freeName(
    'live_edits',
    streams.map(({ name }) => name),
  );
  const sql = `CREATE TABLE ${table} AS SELECT * FROM edit_events(300000) PARTITIONED BY DAY;
ALTER TABLE ${table} SET RETENTION (KEEP LAST INTERVAL 30 DAY, DROP ALL);
COMMENT ON TABLE ${table} IS 'Generated edits to an imaginary wiki. The last 30 days are kept.';
CREATE STREAM ${stream} INTO ${table} FROM GENERATOR (rate 10)`;
  await workbench.execute(sql, controls);
  return table;
}

export const LIVE_EDITS: Showcase = {
  title: 'Live edits',
  blurb: 'A generated stream of wiki edits, which grows while you query it.',
  Icon: Radio,
  prepare: async (workbench, controls) => `-- New edits arrive every second, so the answer keeps changing.
SELECT page, count(*) AS edits, count(DISTINCT "user") AS editors, max(__time) AS latest
FROM ${await addEdits(workbench, controls)}
WHERE __time > now() - INTERVAL 1 HOUR
GROUP BY page
ORDER BY edits DESC, page
`,
};

export const SHOWCASES: readonly Showcase[] = [
  {
    title: 'Flights and airports',
    blurb: '3 million rows of Parquet, read where they lie and joined to a CSV file.',
    Icon: Plane,
    prepare: async (workbench, controls) => `-- Where flights leave latest, among the busy airports.
SELECT a.name, a.city, a.state, count(*) AS departures, round(avg(f.delay), 1) AS average_delay
FROM ${(await addSample(FLIGHTS, workbench, controls)).path} AS f
JOIN ${(await addSample(AIRPORTS, workbench, controls)).path} AS a ON a.iata = f.origin
GROUP BY ALL
HAVING count(*) > 10000
ORDER BY average_delay DESC
`,
  },
  {
    title: 'Earthquakes',
    blurb: 'A week of nested JSON records, with structs and lists as columns.',
    Icon: Activity,
    prepare: async (workbench, controls) => `-- A dot reaches into a struct, and brackets into a list.
SELECT
  properties.place,
  properties.mag AS magnitude,
  epoch_ms(properties.time) AS struck_at,
  geometry.coordinates[3] AS depth_km,
  geometry
FROM ${(await addSample(EARTHQUAKES, workbench, controls)).path}
ORDER BY magnitude DESC
`,
  },
  LIVE_EDITS,
];

export function openShowcase({ title, prepare }: Showcase, workbench: Workbench): Promise<boolean> {
  workbench.showEditor();
  // The tab shows the progress of adding the data, and a failure.
  const { tabs } = workbench;
  const tab = tabs.active.sheet.text || tabs.active.sheet.saved ? tabs.open() : tabs.active;
  tab.edit({ name: title });
  return tab.query.activity.run(async (controls) => {
    const sql = await prepare(workbench, controls);
    tab.edit({ text: [tab.sheet.text, sql].filter(Boolean).join(';\n\n') });
    void tab.runPart(sql, tabs.limits);
  });
}
