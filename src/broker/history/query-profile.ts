import type { Stretch, Tally } from '../../exec/protocol';
import { estimateRows } from '../../plan/cost';
import { describeNodes } from '../../plan/explain';
import type { Plan, PlanOf } from '../../plan/logical';
import { inputsOf, nodesOf } from '../../plan/traversal';
import type { LeafProfile, OperatorProfile, PipelineProfile, QueryProfile, ScanProfile } from '../profile';
import type { Execution } from './execution';
import { bareUrls } from './secrets';
import { tasksTogether } from './task-profile';

const LONGEST_DESCRIPTION = 1000;

const rounded = (millis: number): number => Math.round(millis * 100) / 100;

const scansIn = (plan: Plan): PlanOf<'scan'>[] => nodesOf(plan).filter((node) => node.kind === 'scan');

/** The figures of all leaves for one node. */
class Totals {
  readonly #tallies: Tally[];

  constructor({ leaves }: Execution, node: number) {
    this.#tallies = leaves.flatMap(({ tallies }) => tallies.get(node) ?? []);
  }

  get sink(): number | undefined {
    return this.#tallies.find(({ sink }) => sink !== undefined)?.sink;
  }

  get isCounted(): boolean {
    return this.#tallies.some(({ rows }) => rows !== undefined);
  }

  sum(count: 'rows' | 'rowsScanned' | 'segmentsScanned' | 'bytesFetched' | 'bytesRead'): number {
    return this.#tallies.reduce((sum, tally) => sum + (tally.isRepeated ? 0 : (tally[count] ?? 0)), 0);
  }

  /** Leaves work at the same time, so the slowest one's is the time that the query waited. */
  slowest(kind: Stretch['kind']): number {
    return rounded(Math.max(0, ...this.#tallies.map((tally) => tally[kind] ?? 0)));
  }
}

function scanProfile(totals: Totals, segments: number, isComplete: boolean): ScanProfile {
  const segmentsScanned = totals.sum('segmentsScanned');
  return {
    segments,
    segmentsScanned,
    segmentsSkipped: isComplete ? Math.max(0, segments - segmentsScanned) : undefined,
    bytesFetched: totals.sum('bytesFetched'),
    bytesRead: totals.sum('bytesRead'),
  };
}

/** By its first row, each segment's place in its table, from 1. */
function numbersIn(node: Plan): Map<number, number> {
  const numbers = new Map<number, number>();
  let firstRow = 0;
  for (const [index, { rowCount }] of (node.kind === 'scan' ? node.table.segments : []).entries()) {
    numbers.set(firstRow, index + 1);
    firstRow += rowCount;
  }
  return numbers;
}

function leafProfiles({ leaves }: Execution, nodes: readonly Plan[], mostSpans: number): LeafProfile[] {
  const [numbers, most] = [nodes.map(numbersIn), Math.floor(mostSpans / leaves.length)];
  // A leaf that has not reported yet leaves a hole.
  return Array.from(leaves, ({ stretches = [], isCut = false }: Partial<Execution['leaves'][number]> = {}) => ({
    isCut: isCut || stretches.length > most,
    spans: stretches.slice(0, most).map(({ kind, node, start, end, segment }) => {
      const span = { kind, operator: node, start: rounded(start), millis: rounded(end - start) };
      if (!segment) return span;
      const { firstRow, loadMillis, ...counts } = segment;
      const number = numbers[node].get(firstRow) ?? 0;
      return { ...span, segment: { number, loadMillis: rounded(loadMillis), ...counts } };
    }),
  }));
}

interface Options {
  /** When the job began, on the clock of `performance.now()`. */
  readonly origin: number;
  readonly hidesValues?: boolean;
  readonly mostSpans: number;
}

export function profileQuery(execution: Execution, { origin, hidesValues, mostSpans }: Options): QueryProfile {
  const { plan, planned, isComplete, began, ended = performance.now() } = execution;
  const [nodes, descriptions] = [nodesOf(plan), describeNodes(plan, hidesValues)];
  const places = new Map(nodes.map((node, place) => [node, place]));
  const inputs = nodes.map((node) => inputsOf(node).flatMap((input) => places.get(input) ?? []));
  const parents = new Map(inputs.flatMap((ids, parent) => ids.map((id) => [id, parent])));
  const totals = nodes.map((_, id) => new Totals(execution, id));
  const plannedScans = scansIn(planned);

  function rowsOf(id: number): number {
    if (nodes[id].kind === 'scan') return totals[id].sum('rowsScanned');
    const input = inputs[id].at(-1);
    return totals[id].isCounted || input === undefined ? totals[id].sum('rows') : rowsOf(input);
  }

  const pipelines = totals.flatMap((source, id): PipelineProfile[] => {
    const { sink } = source;
    if (sink === undefined) return [];
    const operators = [id];
    for (let at: number | undefined = id; at !== sink && (at = parents.get(at)) !== undefined;) operators.push(at);
    return [{ operators, millis: source.slowest('pipeline') }];
  });

  const operators = nodes.map((node, id): OperatorProfile => {
    const description = bareUrls(descriptions[id]);
    const segments =
      node.kind === 'scan' &&
      Math.max(...[node, plannedScans.shift() ?? node].map(({ table }) => table.segments.length));
    return {
      kind: node.kind,
      description: description.slice(0, LONGEST_DESCRIPTION) + (description.length > LONGEST_DESCRIPTION ? '…' : ''),
      inputs: inputs[id],
      estimatedRows: Math.round(Math.min(estimateRows(node), Number.MAX_SAFE_INTEGER)),
      rows: rowsOf(id),
      ownMillis: totals[id].slowest('operator'),
      exchangeMillis: totals[id].slowest('exchange'),
      scan: segments === false ? undefined : scanProfile(totals[id], segments, isComplete),
    };
  });

  const leaves = leafProfiles(execution, nodes, mostSpans);
  const tasks = (execution.physical ? tasksTogether(execution, leaves) : execution.tasks).map((task) => ({
    ...task,
    start: rounded(task.start),
    millis: rounded(task.millis),
  }));
  return {
    start: rounded(began - origin),
    millis: rounded(ended - began),
    isComplete,
    operators,
    pipelines,
    leaves,
    tasks,
  };
}
