import { transfer, type Endpoint } from 'comlink';
import { Catalog } from '../catalog/catalog';
import type { Table } from '../catalog/table';
import { LochanError, present } from '../core/errors';
import type { PackedEvents } from '../core/event-packing';
import { copyRows } from '../core/slice';
import { buffersOf, type Batch } from '../core/vector';
import { PlanMemory } from '../plan/memory';
import { openStore } from '../store/open';
import type { Store } from '../store/store';
import { AddedFunctions } from './added-functions';
import { attempt } from './attempts';
import { resultBudget, storeBudget } from './budget';
import { watchChanges } from './changes';
import type { DocumentRequest, StoredDocument } from './documents';
import type { Background } from './context';
import { Keeper } from './datasources/keeper';
import type { Engine } from './engine';
import { Folder } from './folder';
import { Gateway, type LoadProtocols } from './gateway';
import { obeyPage } from './guard';
import { History } from './history';
import type { JobPurpose } from './history/record';
import { Sources } from './ingest';
import type { Question } from './inspect';
import { Job } from './job';
import { Jobs } from './jobs';
import { Leaves } from './leaves';
import { Link, serve, unawaited } from './link';
import type { JobProfile } from './profile';
import type {
  Added,
  Appended,
  AppendOptions,
  DatasetName,
  EngineOptions,
  Heading,
  HostOptions,
  HttpRequest,
  HttpResponse,
  ImportedWorkspace,
  Outcome,
  PageApi,
  Part,
  Request,
  SourceOptions,
  TrinoOptions,
  WorkspaceExport,
  WorkspaceImport,
} from './protocol';
import type { Findings, PreviewOptions } from '../sources/preview';
import { Reflections } from './reflections';
import { resultTable } from './result-table';
import { Results } from './results';
import { runScript } from './script';
import { defaultSettings } from './settings';
import { LazyStreams } from './streams';

/** A result of up to this size goes to the page unasked, which spares small queries a second round trip. */
const SMALL_RESULT_BYTES = 256 << 10;

const moved = <T extends object>(message: T, batches: readonly Batch[]): T => transfer(message, buffersOf(batches));

const purposeOf = ({ text, label }: Request): JobPurpose => ({ type: 'QUERY', text, label });

/** Reflections are chosen after the heading is made. */
const dated = (heading: Heading, { asOf }: Job): Heading =>
  asOf === undefined
    ? heading
    : { ...heading, metadata: { ...heading.metadata, 'lochan.asOf': new Date(asOf).toISOString() } };

/** The root of the serving tree, as the page calls it. */
export class Broker {
  readonly #streams = new Map<string, AsyncGenerator<Part, void>>();
  #opened?: { readonly engine: Engine; readonly results: Results; readonly jobs: Jobs };
  readonly #functions = new AddedFunctions();
  #unwatch?: () => void;
  #keeper?: Keeper;

  constructor(
    private readonly page: PageApi,
    private readonly gateway: Gateway,
  ) {}

  get #jobs(): Jobs {
    return present(this.#opened, 'an open workspace').jobs;
  }

  get #engine(): Engine {
    return present(this.#opened, 'an open workspace').engine;
  }

  get #results(): Results {
    return present(this.#opened, 'an open workspace').results;
  }

  async open(options: EngineOptions, leafPorts: readonly MessagePort[]): Promise<Store['kind']> {
    obeyPage(options, this.page);
    const store = await openStore(options.workspace, options.storage, storeBudget(options));
    const catalog = await Catalog.open(store);
    const results = new Results(resultBudget(options));
    const leaves = new Leaves(leafPorts, store.chunks, results);
    catalog.subscribe(({ retired }) => leaves.forget(retired));
    // Columns that stay behind are never read again, and make room for others in time.
    catalog.subscribe(({ retired }) => void store.fetched?.forget(retired).catch(() => undefined));
    const history = new History(store.jobs, store.profiles);
    const jobs = new Jobs(history, (job, progress) => unawaited(this.page.progress(job, progress)));
    const background: Background = {
      catalog,
      store,
      options,
      history,
      settings: () => this.#engine.settings,
      run: (purpose, work, signal, timeZone) =>
        jobs.inBackground(purpose, (job) => attempt(this.#engine, job, work, { timeZone }), signal),
      queue: (purpose) => {
        const { run, withdraw } = jobs.queue(purpose);
        return {
          withdraw,
          run: (work, signal, timeZone) => run((job) => attempt(this.#engine, job, work, { timeZone }), signal),
        };
      },
      idle: () => jobs.idle(),
      onWork: (listener) => jobs.onWork(listener),
    };
    const reflections = new Reflections(background);
    this.#keeper = new Keeper(background);
    const parts = {
      sources: new Sources(catalog, (bytes, job) => this.page.confirmFetch(bytes, job)),
      streams: new LazyStreams(() => this.#engine),
      folder: new Folder(),
      plans: new PlanMemory(),
      settings: options.settings ?? defaultSettings,
    };
    catalog.subscribe(() => parts.plans.clear());
    const engine = { options, page: this.page, store, catalog, leaves, history, reflections, ...parts };
    this.#opened = { engine, jobs, results };
    parts.streams.resumeAll();
    return store.kind;
  }

  /** With `keep`, a large result waits here for `window`, `take` or `release`. */
  run(request: Request, delivery: 'send' | 'keep'): Promise<Outcome> {
    const results = this.#results;
    return this.#jobs.run(request.job, purposeOf(request), async (job) => {
      let heading: Heading | undefined;
      let result = results.begin(request.job);
      try {
        for await (const output of runScript(this.#engine, job, request, false, this.#tableOf(request))) {
          if ('fields' in output) [heading, result] = [output, results.begin(request.job)];
          else results.add(result, output);
        }
        heading = dated(present(heading, "a result's heading"), job);
        if (job.partial.size > 0)
          heading = { ...heading, metadata: { ...heading.metadata, 'lochan.partial': [...job.partial].join() } };
        if (job.scannedFraction !== undefined)
          heading = {
            ...heading,
            metadata: { ...heading.metadata, 'lochan.scannedFraction': String(job.scannedFraction) },
          };
        const profile = { ...job.profile(), rowCount: result.rowCount, fields: heading.fields };
        if (delivery === 'keep' && result.byteCount > SMALL_RESULT_BYTES) {
          job.signal.throwIfAborted();
          return { heading, profile };
        }
        results.release(request.job);
        return moved({ heading, profile, batches: result.batches }, result.batches);
      } catch (error) {
        results.release(request.job);
        throw error;
      }
    });
  }

  async window(job: string, offset: number, limit: number, columns?: readonly number[]): Promise<Batch[]> {
    return this.#results.window(job, offset, limit, columns);
  }

  /** Takes back a result that went to the page, so that queries can read it. */
  async hold(job: string, batches: readonly Batch[]): Promise<void> {
    const result = this.#results.begin(job);
    for (const batch of batches) this.#results.add(result, batch);
  }

  async take(job: string): Promise<Batch[]> {
    const batches = this.#results.batchesOf(job);
    this.#results.release(job);
    return moved(batches, batches);
  }

  /** Starts a job that goes on only as `pull` asks for more, and gives its first part. */
  stream(request: Request): Promise<Part | undefined> {
    this.#streams.set(request.job, this.#parts(request));
    return this.pull(request.job);
  }

  async pull(job: string): Promise<Part | undefined> {
    const stream = this.#streams.get(job);
    if (!stream) throw new LochanError('closed', 'The workers that ran this query have ended. Run it again.');
    const { value: part } = await stream.next();
    return part ? moved(part, [part.batch]) : undefined;
  }

  add(id: string, name: DatasetName, source: Parameters<Sources['add']>[1], options: SourceOptions): Promise<Added> {
    return this.#jobs.run(id, { type: 'IMPORT', text: `Add ${[name].flat().join('.')}` }, (job) =>
      attempt(this.#engine, job, (scope) => scope.sources.add(name, source, options, scope)),
    );
  }

  async append(path: readonly string[], parts: readonly PackedEvents[], options: AppendOptions): Promise<Appended> {
    return (await this.#engine.streams.load()).appends.append(path, parts, options);
  }

  addSource(id: string, name: string, url: string, options: HostOptions | TrinoOptions): Promise<void> {
    return this.#jobs.run(id, { type: 'IMPORT', text: `Add the source ${name}` }, (job) =>
      attempt(this.#engine, job, async (scope) => (await scope.sources.hosts()).named.add(name, url, options, scope)),
    );
  }

  exportWorkspace(id: string, options: WorkspaceExport): Promise<void> {
    return this.#jobs.run(id, { type: 'QUERY', text: 'Export the workspace' }, (job) =>
      attempt(this.#engine, job, async (scope) => (await import('./archive/export')).exportWorkspace(options, scope)),
    );
  }

  importWorkspace(id: string, file: Blob, options: WorkspaceImport): Promise<ImportedWorkspace> {
    return this.#jobs.run(id, { type: 'IMPORT', text: 'Import a workspace' }, (job) =>
      attempt(this.#engine, job, async (scope) =>
        (await import('./archive/import')).importWorkspace(file, options, scope),
      ),
    );
  }

  addFunctions(url: string): Promise<string[]> {
    return this.#functions.add(url);
  }

  async preview(id: string, source: Blob | string, options: PreviewOptions): Promise<Findings & { batches: Batch[] }> {
    return this.#jobs.run(id, { type: 'IMPORT', text: 'Preview a file' }, (job) =>
      attempt(this.#engine, job, async (scope) => (await import('./ingest/preview')).preview(source, options, scope)),
    );
  }

  /** Starts or stops telling the page of changes. */
  async watch(isWanted: boolean): Promise<void> {
    this.#unwatch?.();
    if (isWanted) this.#unwatch = watchChanges(this.#engine.catalog, (change) => unawaited(this.page.changed(change)));
  }

  async check({ job: id, text, parameters }: Request): Promise<void> {
    const { check } = await import('./check');
    await attempt(this.#engine, new Job(id, { type: 'QUERY', text }), (scope) => check(text, scope), { parameters });
  }

  inspect(request: Request, question: Question): Promise<unknown> {
    return this.#jobs.run(request.job, purposeOf(request), async (job) => {
      job.isLookUp = true;
      return (await import('./inspect')).inspect(question, request, this.#engine, job);
    });
  }

  async fetchedBytes(): Promise<number> {
    return this.#engine.store.fetched?.size() ?? 0;
  }

  async clearFetched(): Promise<void> {
    await this.#engine.store.fetched?.clear();
  }

  async documents(request: DocumentRequest): Promise<StoredDocument[]> {
    return (await import('./documents')).answer(request, this.#engine.catalog);
  }

  async fetch(request: HttpRequest): Promise<HttpResponse> {
    const response = await this.gateway.answer(request, present(this.#opened, 'an open workspace'));
    return transfer(response, response.body ? [response.body.buffer] : []);
  }

  async cancel(job: string): Promise<boolean> {
    this.gateway.abort(job);
    return this.#jobs.cancel(job);
  }

  profile(job: string): Promise<JobProfile | undefined> {
    return this.#engine.history.profile(job);
  }

  async release(job: string): Promise<void> {
    this.#jobs.cancel(job);
    this.#results.release(job);
    const stream = this.#streams.get(job);
    this.#streams.delete(job);
    await stream?.return();
  }

  async replaceLeaves(ports: readonly MessagePort[], reason: string): Promise<void> {
    this.#engine.leaves.replace(ports, reason);
  }

  async close(): Promise<void> {
    this.#unwatch?.();
    const { reflections, history, catalog } = this.#engine;
    const ended = this.#jobs.close(new LochanError('closed', 'This workspace was closed. Call open() again.'));
    const streams = Promise.allSettled([...this.#streams.values()].map((stream) => stream.return()));
    await Promise.all([ended, streams, reflections.close(), this.#keeper?.close(), this.#engine.streams.close()]);
    this.#engine.sources.started?.close();
    this.#functions.close();
    await history.flush();
    // The leaves end with the workspace, and may still be storing what they fetched.
    if (this.#engine.sources.started) await Promise.allSettled([this.#engine.store.fetched?.keys()]);
    await catalog.close();
  }

  #tableOf({ over }: Request): Table | undefined {
    return over && resultTable(over.job, over.fields, this.#results.batchesOf(over.job));
  }

  async *#parts(request: Request): AsyncGenerator<Part, void> {
    const { job, end } = this.#jobs.begin(request.job, purposeOf(request));
    let failure: unknown;
    let heading: Heading | undefined;
    try {
      for await (const output of runScript(this.#engine, job, request, true, this.#tableOf(request))) {
        job.signal.throwIfAborted();
        if ('fields' in output) heading = output;
        // A copy, since batches that are still to come may share a buffer with this one.
        else
          yield {
            heading: dated(present(heading, "a result's heading"), job),
            batch: copyRows([output], 0, Infinity)[0],
          };
      }
    } catch (error) {
      throw (failure = error);
    } finally {
      end(failure ?? job.signal.reason);
    }
  }
}

export function serveBroker(page: Endpoint, loadProtocols: LoadProtocols): void {
  serve(new Broker(new Link<PageApi>(page).remote, new Gateway(loadProtocols)), page);
}
