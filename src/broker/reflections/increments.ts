import type { Materialization, Reflection } from '../../catalog/reflection';
import type { Plan, PlanOf } from '../../plan/logical';
import { nodesOf } from '../../plan/traversal';
import { overSegments } from '../../reflections/candidate';
import { chooseReflections } from '../../reflections/choose';
import { reordersRows } from '../../reflections/definition';
import { SEGMENT_ROWS } from '../../segments/limits';
import type { Segment } from '../../segments/segment';
import { countRows } from '../../segments/statistics';
import type { StatementContext } from '../context';
import { candidateFor, fits } from './candidates';
import type { Definition } from './definition';
import { filesRead, rowsToAdd } from './freshness';
import { policiesOf } from './schedule';
import { beyond, nextWatermark } from './watermark';

/** Past this many more segments than its rows need, a materialization is written anew and not added to. */
const SPARE_SEGMENTS = 16;

/** The new materialization is the `kept` segments, and then the rows of `plan`. */
export interface Increment {
  readonly kept: readonly Segment[];
  readonly plan: Plan;
}

const scanIn = (plan: Plan): PlanOf<'scan'> | undefined => nodesOf(plan).find((node) => node.kind === 'scan');

const isRowByRow = (plan: Plan): boolean =>
  nodesOf(plan).every(({ kind }) => ['scan', 'filter', 'project'].includes(kind));

/** Whether its table is all that has changed, and by being replaced and not by a statement that edits rows. */
function isOnlyReplaced(
  old: Materialization,
  { inputs }: Definition,
  tableId: string,
  statement: StatementContext,
): boolean {
  const dataset = statement.snapshot.datasets.get(tableId);
  // Late events and compaction change a datasource below any watermark.
  if (dataset?.kind === 'table' && dataset.datasource) return false;
  if (dataset?.kind === 'table' && (dataset.editedAt ?? 0) > Number(old.table.version)) return false;
  const isSame = ({ id, version }: Materialization['inputs'][number], i: number): boolean =>
    id === inputs[i].id && (id === tableId || version === inputs[i].version);
  return old.inputs.length === inputs.length && old.inputs.every(isSame);
}

/** Combines an old materialization with new rows just as a query would, or only adds them where that is the same. */
async function combined(
  reflection: Reflection & { readonly materialization: Materialization },
  { inputs }: Definition,
  bind: () => Plan,
  appended: () => Plan,
  statement: StatementContext,
): Promise<Increment | undefined> {
  const { layout, materialization } = reflection;
  const { segments } = materialization.table;
  const plan = await statement.normalize(bind());
  const spare = segments.length - countRows(segments) / (statement.options.segmentRows ?? SEGMENT_ROWS);
  if (isRowByRow(plan) && !reordersRows(layout) && spare < SPARE_SEGMENTS) return { kept: segments, plan: appended() };

  const asCurrent = {
    ...reflection,
    enabled: true,
    materialization: { ...materialization, inputs, confirmedAt: Date.now() },
  };
  const old = candidateFor(asCurrent, plan, statement, () => undefined);
  if ('outcome' in old) return undefined;
  const { planContext, options } = statement;
  const chosen = chooseReflections(plan, [{ ...old, appended }], planContext, options.optimizer, {
    choose: () => true,
  });
  return chosen.outcomes[0].outcome === 'used' ? { kept: [], plan: chosen.plan } : undefined;
}

/** The files that a build has read. It may have opened some, which gives them segments without changing the version. */
export function filesOf(
  { layout }: Reflection,
  { inputs, takesAppends }: Definition,
  { catalog }: StatementContext,
): Materialization['files'] {
  for (const { id, version } of takesAppends ? inputs : []) {
    const dataset = catalog.snapshot.datasets.get(id);
    if (dataset?.kind === 'file' && dataset.version === version) return filesRead(dataset.table, layout.type === 'raw');
  }
  return undefined;
}

/** How to refresh a reflection from its new rows alone, if that can be done. `bind` gives its defining plan anew. */
export async function incrementOf(
  reflection: Reflection,
  definition: Definition,
  bind: () => Plan,
  statement: StatementContext,
): Promise<{ increment?: Increment; watermark?: Materialization['watermark'] }> {
  const { snapshot } = statement;
  const bound = bind();
  const scan = definition.takesAppends ? scanIn(bound) : undefined;
  if (!scan) return {};
  const method = policiesOf(definition, snapshot).at(0)?.method ?? 'auto';
  const old = fits(reflection, definition) ? reflection.materialization : undefined;
  const marked =
    typeof method === 'object' ? await nextWatermark(scan, method.column, old?.watermark, statement) : undefined;
  const next = { watermark: marked?.watermark };
  // Rows that were taken on the user's word are not carried into a series by another method.
  if (!old || method === 'full' || (old.watermark && !marked)) return next;

  const added = rowsToAdd(old, definition.inputs, snapshot);
  const watermark = marked?.continues && isOnlyReplaced(old, definition, scan.table.id, statement) && old.watermark;
  let appended: (() => Plan) | undefined;
  if (added) appended = () => overSegments(bind(), added);
  else if (watermark) appended = () => beyond(overSegments(bind(), scan.table.segments), watermark);
  const increment =
    appended && (await combined({ ...reflection, materialization: old }, definition, bind, appended, statement));
  return { increment, ...next };
}
