import { Catalog } from '../catalog/catalog';
import { LochanError } from '../core/errors';
import { PlanMemory } from '../plan/memory';
import { openStore } from '../store/open';
import { attempt } from './attempts';
import { resultBudget, storeBudget } from './budget';
import type { Background } from './context';
import { Keeper } from './datasources/keeper';
import { Delivery } from './delivery';
import type { Engine } from './engine';
import { Folder } from './folder';
import { History } from './history';
import { Sources } from './ingest';
import { Jobs } from './jobs';
import { Leaves } from './leaves';
import { unawaited } from './link';
import type { EngineOptions, PageApi } from './protocol';
import { Reflections } from './reflections';
import { Results } from './results';
import { defaultSettings } from './settings';
import { LazyStreams } from './streams';

export interface Workspace {
  readonly engine: Engine;
  readonly jobs: Jobs;
  readonly results: Results;
  readonly delivery: Delivery;
  close(): Promise<void>;
}

/** Puts the broker's parts together around one store, and starts their background work. */
export async function openWorkspace(
  options: EngineOptions,
  leafPorts: readonly MessagePort[],
  page: PageApi,
): Promise<Workspace> {
  const store = await openStore(options.workspace, options.storage, storeBudget(options));
  const catalog = await Catalog.open(store);
  const results = new Results(resultBudget(options));
  const leaves = new Leaves(leafPorts, store.chunks, results);
  catalog.subscribe(({ retired }) => leaves.forget(retired));
  // Columns that stay behind are never read again, and make room for others in time.
  catalog.subscribe(({ retired }) => void store.fetched?.forget(retired).catch(() => undefined));
  const history = new History(store.jobs, store.profiles);
  const jobs = new Jobs(history, (job, progress) => unawaited(page.progress(job, progress)));
  const background: Background = {
    catalog,
    store,
    options,
    history,
    settings: () => engine.settings,
    run: (purpose, work, signal, timeZone) =>
      jobs.inBackground(purpose, (job) => attempt(engine, job, work, { timeZone }), signal),
    queue: (purpose) => {
      const { run, withdraw } = jobs.queue(purpose);
      return {
        withdraw,
        run: (work, signal, timeZone) => run((job) => attempt(engine, job, work, { timeZone }), signal),
      };
    },
    idle: () => jobs.idle(),
    onWork: (listener) => jobs.onWork(listener),
  };
  const reflections = new Reflections(background);
  const keeper = new Keeper(background);
  const parts = {
    sources: new Sources(catalog, (bytes, job) => page.confirmFetch(bytes, job)),
    streams: new LazyStreams(() => engine),
    folder: new Folder(),
    plans: new PlanMemory(),
    settings: options.settings ?? defaultSettings,
  };
  catalog.subscribe(() => parts.plans.clear());
  const engine: Engine = { options, page, store, catalog, leaves, history, reflections, ...parts };
  const delivery = new Delivery(engine, jobs, results);
  parts.streams.resumeAll();

  async function close(): Promise<void> {
    const ended = jobs.close(new LochanError('closed', 'This workspace was closed. Call open() again.'));
    await Promise.all([ended, delivery.close(), reflections.close(), keeper.close(), engine.streams.close()]);
    engine.sources.started?.close();
    await history.flush();
    // The leaves end with the workspace, and may still be storing what they fetched.
    if (engine.sources.started) await Promise.allSettled([store.fetched?.keys()]);
    await catalog.close();
  }

  return { engine, jobs, results, delivery, close };
}
