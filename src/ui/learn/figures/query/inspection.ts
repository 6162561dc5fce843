import type { Lochan, QueryInspection } from '../../../../client';
import { Drawing, type FigureProps } from '../figure.svelte';

interface Run {
  readonly inspection: Promise<QueryInspection>;
  readonly stop: AbortController;
  readers: number;
}

/** By the data's revision and the text. The figures of one query share a run, which lasts while any of them shows it. */
const runs = new WeakMap<Lochan, Map<string, Run>>();

function share(db: Lochan, sql: string, revision: number, signal: AbortSignal): Promise<QueryInspection> {
  const [own, key] = [runs.get(db) ?? new Map<string, Run>(), `${revision}:${sql}`];
  const stop = new AbortController();
  const run = own.get(key) ?? { inspection: db.inspect.query(sql, { signal: stop.signal }), stop, readers: 0 };
  runs.set(db, own.set(key, run));
  run.readers++;
  signal.addEventListener('abort', () => --run.readers === 0 && own.delete(key) && run.stop.abort());
  return run.inspection;
}

/** Follows what the engine makes of a figure's query. */
export const drawQuery = (props: () => Omit<FigureProps, 'options'>): Drawing<QueryInspection & { sql: string }> =>
  new Drawing(
    () => props().workspace,
    async (db, signal) => {
      const { workspace, sql } = props();
      return { ...(await share(db, sql, workspace.revision, signal)), sql };
    },
  );
