import type { Controls } from '../activity.svelte';
import { busiestAirports, FLIGHTS } from '../data/samples';
import { formatDuration, formatRoughRows } from '../figures';
import type { Result } from '../query/query.svelte';
import type { Workbench } from '../workbench.svelte';
import { addSample } from './showcases';

/** How far the user has come, and what the query cost before the reflection and with it. */
export interface TourState {
  readonly step: number;
  readonly before?: Result;
  readonly after?: Result;
}

interface Stop {
  readonly title: string;
  readonly text: (state: TourState) => string;
  readonly action?: string;
  readonly act?: (workbench: Workbench, controls: Controls) => Promise<Partial<TourState> | void>;
}

const REFLECTION = 'by_airport';

const costOf = (result: Result | undefined): string =>
  result ? `${formatRoughRows(result.profile.rowsScanned)} in ${formatDuration(result.millis)}` : 'every row';

async function runQuery(workbench: Workbench, controls: Controls): Promise<Result | undefined> {
  const { path } = await addSample(FLIGHTS, workbench, controls);
  const sql = busiestAirports(path);
  const tab = workbench.tabs.show({ text: sql });
  controls.signal.addEventListener('abort', () => tab.query.activity.cancel());
  await tab.runPart(sql, workbench.tabs.limits);
  if (tab.query.activity.error) throw tab.query.activity.error;
  return tab.query.result;
}

async function buildReflection(workbench: Workbench, controls: Controls): Promise<void> {
  const { path, reflections } = await addSample(FLIGHTS, workbench, controls);
  const sql = reflections.some(({ reflection_name }) => reflection_name === REFLECTION)
    ? `ALTER TABLE ${path} ENABLE REFLECTION ${REFLECTION}`
    : `ALTER TABLE ${path} CREATE AGGREGATE REFLECTION ${REFLECTION} USING DIMENSIONS (origin) MEASURES (delay (SUM, COUNT, MAX), distance (SUM))`;
  await workbench.execute(sql, controls);
}

export const STOPS: readonly Stop[] = [
  {
    title: 'Query a file',
    text: () => 'The flights are a Parquet file on this site. Lochan fetches only the columns that a query names.',
    action: 'Find the busiest airports',
    act: async (workbench, controls) => ({ before: await runQuery(workbench, controls) }),
  },
  {
    title: 'Build a reflection',
    text: ({ before }) =>
      `That read ${costOf(before)}. A reflection keeps the totals of each airport ready, and Lochan keeps it up to date.`,
    action: 'Build it',
    act: buildReflection,
  },
  {
    title: 'Ask again',
    text: () => 'The SQL does not change. The planner sees for itself that the reflection gives the same answer.',
    action: 'Repeat the query',
    act: async (workbench, controls) => ({ after: await runQuery(workbench, controls) }),
  },
  {
    title: 'The same answer, from less',
    text: ({ before, after }) =>
      `It read ${costOf(after)}. The first run read ${costOf(before)}. Every dataset has switches for reflections in the data panel.`,
  },
];
