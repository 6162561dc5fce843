import { transfer, type Endpoint } from 'comlink';
import { present } from '../core/errors';
import type { PackedEvents } from '../core/event-packing';
import type { Batch } from '../core/vector';
import type { Findings, PreviewOptions } from '../sources/preview';
import type { Store } from '../store/store';
import { AddedFunctions } from './added-functions';
import { attempt } from './attempts';
import { watchChanges } from './changes';
import { type Delivery, purposeOf } from './delivery';
import type { DocumentRequest, StoredDocument } from './documents';
import type { Engine } from './engine';
import { Gateway, type LoadProtocols } from './gateway';
import { obeyPage } from './guard';
import type { Sources } from './ingest';
import type { Question } from './inspect';
import { Job } from './job';
import type { Jobs } from './jobs';
import { Link, serve, unawaited } from './link';
import type { JobProfile } from './profile';
import type {
  Added,
  Appended,
  AppendOptions,
  DatasetName,
  EngineOptions,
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
import { openWorkspace, type Workspace } from './workspace';

/** The root of the serving tree, as the page calls it. */
export class Broker {
  #opened?: Workspace;
  readonly #functions = new AddedFunctions();
  #unwatch?: () => void;

  constructor(
    private readonly page: PageApi,
    private readonly gateway: Gateway,
  ) {}

  get #workspace(): Workspace {
    return present(this.#opened, 'an open workspace');
  }

  get #jobs(): Jobs {
    return this.#workspace.jobs;
  }

  get #engine(): Engine {
    return this.#workspace.engine;
  }

  get #delivery(): Delivery {
    return this.#workspace.delivery;
  }

  async open(options: EngineOptions, leafPorts: readonly MessagePort[]): Promise<Store['kind']> {
    obeyPage(options, this.page);
    this.#opened = await openWorkspace(options, leafPorts, this.page);
    return this.#engine.store.kind;
  }

  run(request: Request, mode: 'send' | 'keep'): Promise<Outcome> {
    return this.#delivery.run(request, mode);
  }

  async window(job: string, offset: number, limit: number, columns?: readonly number[]): Promise<Batch[]> {
    return this.#workspace.results.window(job, offset, limit, columns);
  }

  async hold(job: string, batches: readonly Batch[]): Promise<void> {
    this.#delivery.hold(job, batches);
  }

  async take(job: string): Promise<Batch[]> {
    return this.#delivery.take(job);
  }

  stream(request: Request): Promise<Part | undefined> {
    return this.#delivery.stream(request);
  }

  pull(job: string): Promise<Part | undefined> {
    return this.#delivery.pull(job);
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
    const response = await this.gateway.answer(request, this.#workspace);
    return transfer(response, response.body ? [response.body.buffer] : []);
  }

  async cancel(job: string): Promise<boolean> {
    this.gateway.abort(job);
    return this.#jobs.cancel(job);
  }

  profile(job: string): Promise<JobProfile | undefined> {
    return this.#engine.history.profile(job);
  }

  release(job: string): Promise<void> {
    return this.#delivery.release(job);
  }

  async replaceLeaves(ports: readonly MessagePort[], reason: string): Promise<void> {
    this.#engine.leaves.replace(ports, reason);
  }

  async close(): Promise<void> {
    this.#unwatch?.();
    await this.#workspace.close();
    this.#functions.close();
  }
}

export function serveBroker(page: Endpoint, loadProtocols: LoadProtocols): void {
  serve(new Broker(new Link<PageApi>(page).remote, new Gateway(loadProtocols)), page);
}
