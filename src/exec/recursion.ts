import { rowLayout } from '../codegen/layout';
import type { OperatorOf } from '../plan/physical/operators';
import { Groups } from './aggregate/groups';
import type { Opener } from './open';
import type { Pipeline, Sink } from './pipeline/pipeline';
import { drain, Runner } from './pipeline/run';
import type { Query } from './query';
import { Rows, rowSink, type Run } from './rows/rows';
import { idsOf, readRows } from './rows/source';

/** A recursive CTE, on one leaf. Each round is made when the one before has been read, so a LIMIT ends an endless one. */
export async function openRecursion(
  query: Query,
  operator: OperatorOf<'recursion'>,
  open: Opener,
): Promise<Pipeline[]> {
  const { memory } = query.runtime;
  const [ids, layout] = [idsOf(operator.columns), rowLayout(operator.columns)];
  const [last, fresh] = [new Rows(query.arena, layout), new Rows(query.arena, layout)];
  const store = rowSink(fresh, ids);
  const seen = operator.distinct ? new Groups(query, layout, ids.length, 0) : undefined;
  const sink: Sink = {
    emit(stage, next) {
      if (!seen) return store.emit(stage, next);
      seen.emitFind(
        stage.emitter,
        ids.map((id) => stage.scope.column(id)),
        () => store.emit(stage, next),
      );
    },
  };
  let wasRead = false;
  query.relations.set(operator.relation, {
    layout,
    get runs() {
      wasRead = true;
      return last.runs;
    },
  });

  /** The step's pipelines, if they can serve every round: nothing in them has stored anything of one. */
  let runners: Runner[] | undefined;
  async function step(): Promise<void> {
    if (runners) {
      for (const runner of runners) await runner.run();
      return;
    }
    const outer = query.arena;
    const round = (query.arena = outer.child());
    wasRead = false;
    const pipelines = await open(operator.step, []);
    const reusable = !wasRead && pipelines.every(({ source }) => !source.prepare);
    if (reusable) runners = pipelines.map((pipeline) => new Runner(query, pipeline, sink));
    await (reusable ? step() : drain(query, pipelines, sink));
    query.arena = outer;
    if (!reusable) round.release();
  }

  async function* rounds(): AsyncGenerator<Run> {
    while (fresh.count > 0) {
      const [source, size] = [fresh.compact(), fresh.count * layout.stride];
      last.replace(fresh.count, (target) => memory.bytes.copyWithin(target, source, source + size));
      fresh.clear();
      yield* last.runs;
      await step();
    }
  }
  await drain(query, await open(operator.base, []), sink);
  return readRows(query, { layout, runs: rounds() }, ids);
}
