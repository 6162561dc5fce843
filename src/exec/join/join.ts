import { rowLayout } from '../../codegen/layout';
import { layoutOf } from '../../core/values';
import type { OperatorOf, Verdict } from '../../plan/physical/operators';
import { collectRows, trade } from '../exchange';
import type { Opener } from '../open';
import { extend, type Pipeline } from '../pipeline/pipeline';
import { dropRepeats } from '../pipeline/repeats';
import { drain } from '../pipeline/run';
import type { Query } from '../query';
import { sliceRuns, type Rows } from '../rows/rows';
import { idsOf, rowSource } from '../rows/source';
import type { Hint } from '../scan/hints';
import { emitVerdict, probeStep } from './probe';
import { addMatches, listMatches, MATCHED, NEXT } from './sweeps';
import { buildTable, type JoinTable, type TableUse } from './table';

type Join = OperatorOf<'join'>;

/** Probe rows whose keys the table lacks can be dropped at their scan, if they would give nothing here. */
function hintsFrom(join: Join, table: JoinTable): Hint[] {
  const dropsUnmatched = join.probeGives === 'pairs' || join.probeGives === 'matched' || join.probeGives === 'nothing';
  // A partitioned table knows only this leaf's keys.
  if (!dropsUnmatched || join.route?.kind === 'hash') return [];
  return join.keys.flatMap(({ probe }, i) => {
    const set = table.sets[i];
    return set && probe.kind === 'column'
      ? [{ id: probe.id, bounds: () => set.bounds, set: set.bitmap ? set : undefined }]
      : [];
  });
}

/** What is known of a probe key holds for the build rows that can match it. */
function hintsAcross(join: Join, hints: readonly Hint[]): Hint[] {
  if (join.buildGives !== 'nothing') return [];
  return join.keys.flatMap(({ probe, build }) =>
    hints.filter(({ id }) => probe.kind === 'column' && probe.id === id).map((hint) => ({ ...hint, id: build })),
  );
}

const onlyAsks = ({ probeGives }: Join): boolean =>
  probeGives === 'matched' || probeGives === 'unmatched' || probeGives === 'marked';

const useOf = (join: Join): TableUse =>
  join.buildGives !== 'nothing' ? 'marks' : onlyAsks(join) && join.residual.length === 0 ? 'keys' : 'rows';

/** A join that only asks whether a text has a match needs one build row for it. */
function withoutRepeats(join: Join, build: Pipeline[]): Pipeline[] {
  if (!onlyAsks(join) || !join.buildColumns.some(({ type }) => layoutOf(type) === 'bytes')) return build;
  return extend(build, ({ scope }, next, downstream) => {
    dropRepeats(scope, idsOf(join.buildColumns), next);
    downstream(next);
  });
}

/** Each leaf has seen the matches of its own probe rows only. This tells each of them about all. */
async function shareMatches(query: Query, { address, count, layout }: JoinTable): Promise<void> {
  const { arena, runtime } = query;
  const flags = arena.allocate(count);
  runtime.routine(listMatches)(address, count, layout.stride, flags);
  const own = runtime.memory.bytes.slice(flags, flags + count);
  await trade(
    query,
    () => [() => ({ runs: [], bytes: own.slice() })],
    ({ bytes: theirs }) => {
      runtime.memory.bytes.set(theirs, flags);
      runtime.routine(addMatches)(address, count, layout.stride, flags);
    },
  );
  arena.free(flags);
}

/** The build rows that the join gives once all probing is over. Of a table that all leaves have, each leaf gives a share. */
function buildRows(query: Query, join: Join, table: JoinTable, verdict: Verdict): Pipeline {
  const { address, count, layout } = table;
  const isShared = query.leafCount > 1 && join.route?.kind !== 'hash';
  const share = isShared ? Math.ceil(count / query.leafCount) : count;
  const runs = sliceRuns(
    [{ address, count, sequence: 0 }],
    layout.stride,
    isShared ? share * query.leafIndex : 0,
    share,
  );
  const source = rowSource(query, { layout, runs }, idsOf(join.buildColumns), (scope, row, next) => {
    emitVerdict(scope, join, verdict, row.loadI32(MATCHED), next);
    for (const { id, type } of join.probeColumns) scope.bindValue(id, scope.emitter.null(type));
  });
  return { source: { ...source, prepare: async () => (isShared ? shareMatches(query, table) : undefined) }, steps: [] };
}

export async function openJoin(query: Query, join: Join, hints: readonly Hint[], open: Opener): Promise<Pipeline[]> {
  const use = useOf(join);
  const ids = idsOf(join.buildColumns);
  const layout = rowLayout(join.buildColumns, (use === 'marks' ? MATCHED : NEXT) + 4);
  // A hint rejects NULL, so a row that it turns from matched into padded is dropped by the hint's owner all the same.
  const buildHints = join.probeGives === 'single' ? [] : [...hints, ...hintsAcross(join, hints)];
  const collect = async (): Promise<Rows> =>
    collectRows(query, withoutRepeats(join, await open(join.build, buildHints)), ids, layout, join.route);
  const rows = await (join.route ? collect() : query.alone(collect));
  const keys = join.keys.map(({ build, nullsMatch }) => ({ field: layout.fields[ids.indexOf(build)], nullsMatch }));
  const table = await buildTable(query, rows, keys, use);

  const probing = extend(await open(join.probe, [...hints, ...hintsFrom(join, table)]), probeStep(join, table));
  if (join.buildGives === 'nothing') return probing;
  if (join.probeGives !== 'nothing') return [...probing, buildRows(query, join, table, join.buildGives)];
  await drain(query, probing, { emit: () => undefined });
  return [buildRows(query, join, table, join.buildGives)];
}
