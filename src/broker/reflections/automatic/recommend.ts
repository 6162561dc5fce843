import type { Dataset } from '../../../catalog/dataset';
import type { Reflection } from '../../../catalog/reflection';
import { LochanError } from '../../../core/errors';
import {
  consolidate,
  joined,
  LEAST_RUNS,
  widest,
  type Demand,
  type Proposal,
} from '../../../reflections/advice/consolidate';
import { merged, serves, type Fields } from '../../../reflections/advice/pattern';
import { countRows } from '../../../segments/statistics';
import type { StatementContext } from '../../context';
import type { JobRecord } from '../../history/record';
import { ASKED_BYTES } from '../../ingest/fetch-limit';
import { isAmong } from '../failures';
import { isKeptUp } from '../schedule';
import { isAvailable } from '../status';
import { countGroups, downloadFor, estimateBytes, requireComputable } from './sizes';

/** Older jobs speak for no reflection, and one that has gone unused for this long is dropped. */
export const MEMORY_MILLIS = 7 * 24 * 3600_000;
/** Of each dataset's patterns, the costliest few are looked into. */
const PATTERNS_TRIED = 12;
/** Automatic work may download this many times what the dataset's queries did. */
const DOWNLOAD_FACTOR = 2;

export interface Recommendation extends Demand {
  readonly dataset: Dataset;
  readonly downloadBytes: number;
  /** Absent where finding out would download too much. Only the user may have such a one built. */
  readonly estimate?: { readonly rowCount: number; readonly byteCount: number; readonly savedMillis: number };
}

/** One for each pattern of a dataset's recent jobs, the costliest first. */
function demandsOn({ id }: Dataset, records: readonly JobRecord[]): Demand[] {
  const demands = new Map<string, Demand>();
  const since = records.findLastIndex(({ dismissed }) => dismissed === id) + 1;
  for (const { patterns = [], submittedAt, totalMillis, planningMillis, rowsScanned } of records.slice(since)) {
    if (submittedAt < Date.now() - MEMORY_MILLIS) continue;
    const share = {
      millis: (totalMillis - planningMillis) / patterns.length,
      rowsScanned: rowsScanned / patterns.length,
    };
    for (const pattern of patterns.filter(({ datasetId }) => datasetId === id)) {
      const [key, demand] = [JSON.stringify(pattern), { ...merged([pattern]), ...share, runs: 1, replaces: [] }];
      const before = demands.get(key);
      demands.set(key, { ...(before ? joined(before, demand) : demand), alternative: pattern.alternative });
    }
  }
  return [...demands.values()].sort((a, b) => b.millis - a.millis);
}

/** The bytes that may still be downloaded for a dataset unasked. */
function allowanceFor({ id }: Dataset, records: readonly JobRecord[]): number {
  let bytes = 0;
  for (const { type, datasets, bytesFetched } of records) {
    if (!datasets.some((dataset) => dataset.id === id)) continue;
    if (type === 'ACCELERATOR_ADVICE') bytes -= bytesFetched;
    else if (type === 'QUERY') bytes += DOWNLOAD_FACTOR * bytesFetched;
  }
  return Math.min(Math.max(0, bytes), ASKED_BYTES);
}

const asProposal = ({ id, layout, materialization }: Reflection): Proposal => ({
  ...merged([layout]),
  runs: 0,
  millis: 0,
  rowsScanned: 0,
  replaces: [id],
  rowCount: countRows(materialization?.table.segments ?? []),
});

/** The datasets whose recent queries have patterns. */
export function datasetsInDemand({ history, snapshot }: Pick<StatementContext, 'history' | 'snapshot'>): Dataset[] {
  const ids = new Set(history.records.flatMap(({ patterns = [] }) => patterns.map(({ datasetId }) => datasetId)));
  return [...ids].flatMap((id) => snapshot.datasets.get(id) ?? []);
}

/** An automatic reflection of remote files that have changed. Nothing will refresh it. */
export const isAbandoned = (reflection: Reflection, { snapshot }: Pick<StatementContext, 'snapshot'>): boolean =>
  !!reflection.automatic && reflection.enabled && !isKeptUp(reflection, snapshot) && !isAvailable(reflection, snapshot);

/** Whether joins and expressions bind, download little enough and can be computed for all rows. */
async function isUsable(
  dataset: Dataset,
  fields: Fields,
  allowance: number,
  statement: StatementContext,
): Promise<boolean> {
  try {
    if ((await downloadFor(dataset, fields, statement)) > allowance) return false;
    await requireComputable(dataset, fields, statement);
    return true;
  } catch (error) {
    if (!(error instanceof LochanError) || isAmong(error, ['cancelled', 'closed', 'internal'])) throw error;
    return false;
  }
}

/** The reflections that would have saved a dataset's recent queries most of their time. */
export async function recommend(dataset: Dataset, statement: StatementContext): Promise<Recommendation[]> {
  const { history, snapshot } = statement;
  const existing = [...snapshot.reflections.values()].filter(
    (reflection) =>
      reflection.datasetId === dataset.id &&
      reflection.layout.type === 'aggregate' &&
      !isAbandoned(reflection, statement),
  );
  const unserved = demandsOn(dataset, history.records).filter(
    (demand) =>
      !existing.some(({ layout }) => [demand, demand.alternative].some((form) => form && serves(layout, form))),
  );
  const extensible = existing.filter(({ automatic, enabled }) => automatic && enabled);
  if (unserved.reduce((runs, demand) => runs + demand.runs, 0) < LEAST_RUNS) return [];

  const allowance = allowanceFor(dataset, history.records);
  const affordable: Demand[] = [];
  const costly: Recommendation[] = [];
  for (const demand of [...unserved.slice(0, PATTERNS_TRIED), ...widest(unserved.slice(PATTERNS_TRIED))]) {
    try {
      const taken = affordable.concat(demand);
      // What several have in common is downloaded once, and those that exist may be built again with them.
      const together = await downloadFor(
        dataset,
        merged([...taken, ...extensible.map(({ layout }) => layout).filter(({ joins }) => !joins)]),
        statement,
      );
      if (together <= allowance) affordable.push(demand);
      else costly.push({ ...demand, dataset, downloadBytes: await downloadFor(dataset, demand, statement) });
    } catch (error) {
      // Its columns have been dropped or have changed their types since the query ran.
      if (!isAmong(error, ['not_found', 'type_mismatch', 'ambiguous', 'invalid_query'])) throw error;
    }
  }

  const counts = new Map<string, number>();
  const proposals = await consolidate(affordable, extensible.map(asProposal), async (fields, most) => {
    const key = JSON.stringify([fields.dimensions, fields.joins]);
    if (fields.computed && !(await isUsable(dataset, fields, allowance, statement))) return Infinity;
    const count = counts.get(key) ?? (await countGroups(dataset, fields, most, statement));
    if (count < Infinity) counts.set(key, count);
    return count;
  });
  const recommendations: Recommendation[] = [];
  for (const { rowCount, ...demand } of proposals) {
    const savedMillis = demand.millis * (1 - rowCount / demand.rowsScanned);
    const estimate = { rowCount, byteCount: estimateBytes(demand, rowCount), savedMillis };
    recommendations.push({
      ...demand,
      dataset,
      estimate,
      downloadBytes: await downloadFor(dataset, demand, statement),
    });
  }
  return [...recommendations, ...costly.filter(({ runs }) => runs >= LEAST_RUNS)];
}
