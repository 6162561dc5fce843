import { Heap } from '../codegen/arena';
import { rowLayout } from '../codegen/layout';
import { present } from '../core/errors';
import type { Operator, OperatorOf } from '../plan/physical/operators';
import { openAggregate } from './aggregate/open';
import { collectRows } from './exchange';
import { openRange, openValues } from './generated';
import { openJoin } from './join/join';
import { unnestStep } from './nested/unnest';
import { extend, type Pipeline, type Stored } from './pipeline/pipeline';
import { drain } from './pipeline/run';
import { computeStep, filterStep } from './pipeline/steps';
import type { Query } from './query';
import { openRecursion } from './recursion';
import { Rows, rowSink, sliceRuns } from './rows/rows';
import { idsOf, readRows } from './rows/source';
import type { Hint } from './scan/hints';
import { Scan } from './scan/scan';
import { openSort } from './sort/sort';
import { openWindow } from './window/window';

export type Opener = (operator: Operator, hints: readonly Hint[]) => Promise<Pipeline[]>;

/** These do all of their work within pipelines. */
const FUSED = new Set<Operator['kind']>(['scan', 'range', 'filter', 'compute', 'unnest', 'union', 'reference']);

/** A hint about a column that merely renames another is a hint about that one. */
const hintsBelow = ({ columns }: OperatorOf<'compute'>, hints: readonly Hint[]): Hint[] =>
  hints.map((hint) => {
    const expr = columns.find(({ id }) => id === hint.id)?.expr;
    return expr?.kind === 'column' ? { ...hint, id: expr.id } : hint;
  });

function renamed(stored: Stored, { columns }: OperatorOf<'compute'>): Stored | undefined {
  const fields = new Map(stored.fields);
  for (const { id, expr } of columns) {
    const field = expr.kind === 'column' ? fields.get(expr.id) : undefined;
    if (!field) return undefined;
    fields.set(id, field);
  }
  return { ...stored, fields };
}

async function openLimit(
  query: Query,
  { columns, count, offset }: OperatorOf<'limit'>,
  input: readonly Pipeline[],
): Promise<Pipeline[]> {
  const rows = new Rows(query.arena, rowLayout(columns));
  const heap = new Heap(query.arena);
  let toSkip = offset;
  const settle = (): undefined => {
    if (toSkip === 0 || rows.count > toSkip) return;
    toSkip -= rows.count;
    rows.clear();
    heap.reset();
  };
  await drain(query, input, {
    ...rowSink(rows, idsOf(columns), heap),
    settle,
    isFull: () => rows.count >= toSkip + count,
  });
  rows.arrange(sliceRuns(rows.runs, rows.layout.stride, toSkip, count));
  return readRows(query, rows, idsOf(columns));
}

/**
 * Runs everything below an operator that must finish first, such as the build side of a join, and gives the pipelines
 * that will produce its rows. A pipeline is compiled only when it runs, so its code can lean on what was found.
 */
export async function openOperator(query: Query, operator: Operator, hints: readonly Hint[]): Promise<Pipeline[]> {
  const { node, counts } = operator;
  if (node === undefined) return pipelinesOf(query, operator, hints);
  const { meter } = query;
  const outer = FUSED.has(operator.kind) ? undefined : meter.turnTo({ kind: 'operator', node });
  const pipelines = (await pipelinesOf(query, operator, hints)).map((pipeline) => ({
    ...pipeline,
    node: pipeline.node ?? node,
  }));
  if (outer) meter.turnTo(outer);
  if (query.leafIndex !== query.place) meter.markRepeated(node);
  else if (counts !== undefined)
    return extend(pipelines, meter.countStep(counts), (stored) => ({ ...stored, counts: [...stored.counts, counts] }));
  return pipelines;
}

async function pipelinesOf(query: Query, operator: Operator, hints: readonly Hint[]): Promise<Pipeline[]> {
  const open: Opener = (input, inputHints) => openOperator(query, input, inputHints);
  switch (operator.kind) {
    case 'scan':
      return [{ source: new Scan(query, operator, hints), steps: [] }];
    case 'values':
      return openValues(query, operator);
    case 'range':
      return openRange(query, operator);
    case 'filter':
      return extend(await open(operator.input, hints), filterStep(operator.conditions));
    case 'compute':
      return extend(await open(operator.input, hintsBelow(operator, hints)), computeStep(operator.columns), (stored) =>
        renamed(stored, operator),
      );
    case 'unnest':
      return extend(await open(operator.input, hints), unnestStep(operator));
    case 'exchange': {
      const { input, columns, route } = operator;
      return readRows(
        query,
        await collectRows(query, await open(input, hints), idsOf(columns), rowLayout(columns), route),
        idsOf(columns),
      );
    }
    case 'join':
      return openJoin(query, operator, hints, open);
    case 'aggregate':
      return openAggregate(query, operator, hints, open);
    case 'window':
      return openWindow(
        query,
        operator,
        await open(
          operator.input,
          hints.filter(({ id }) => operator.partitionBy.includes(id)),
        ),
      );
    case 'sort':
      return openSort(query, operator, hints, open);
    case 'limit':
      return openLimit(query, operator, await open(operator.input, []));
    case 'union': {
      const pipelines: Pipeline[] = [];
      for (const input of operator.inputs) pipelines.push(...(await open(input, hints)));
      return pipelines;
    }
    case 'with': {
      const { relation, definition, columns, body } = operator;
      query.relations.set(
        relation,
        await collectRows(query, await open(definition, []), idsOf(columns), rowLayout(columns)),
      );
      return open(body, hints);
    }
    case 'reference':
      return readRows(
        query,
        present(query.relations.get(operator.relation), 'a relation to be defined before it is read'),
        operator.ids,
      );
    case 'recursion':
      return openRecursion(query, operator, open);
  }
}
