import type { RecordBatch, Schema, Table } from 'apache-arrow';
import { cancelled, unawaited } from '../broker/link';
import type { Added, Change, DatasetName, EngineOptions, LocalFile, Outcome, Request } from '../broker/protocol';
import type { Question } from '../broker/inspect';
import type { Sources } from '../broker/ingest';
import { toRecordBatch, toSchema, toTable } from '../core/arrow-out';
import { LochanError } from '../core/errors';
import { newId } from '../core/ids';
import { toRows } from '../core/rows';
import { documentsOf } from './documents';
import { toEvents } from './events';
import { fetchFrom } from './fetch';
import { FileReceiver } from './files';
import { hostPolicy } from './hosts';
import { inspectorOf } from './inspect';
import { SubmittedJob, type Listener } from './job';
import { toParameters } from './parameters';
import { Supervisor } from './supervisor';
import type { Spawn } from './threads';
import type { AddOptions, Job, Lochan, OpenOptions, Preview, QueryOptions, RowsOptions, SubmitOptions } from './types';

type Query = QueryOptions & Pick<Request, 'output' | 'takesPartial'>;

const LONGEST_LABEL = 200;

function demandText(value: unknown, what: string): void {
  if (typeof value !== 'string') throw new LochanError('invalid_argument', `${what} must be a string.`);
}

function lend(job: Job): Promise<Request['over']> {
  if (job instanceof SubmittedJob) return job.lend();
  throw new LochanError('invalid_argument', 'The option over takes a job that submit() gave.');
}

function toLimits({
  rowLimit,
  sampleRows,
  reflections,
  slowLeaf,
  wholeTree,
  minScanFraction,
}: SubmitOptions): Partial<Request> {
  for (const [name, count] of Object.entries({ rowLimit, sampleRows })) {
    if (count !== undefined && !(Number.isSafeInteger(count) && count > 0))
      throw new LochanError('invalid_argument', `The option ${name} must be a whole number from 1.`);
  }
  if (slowLeaf && !(Number.isInteger(slowLeaf.leaf) && slowLeaf.delayMillis >= 0 && slowLeaf.delayMillis <= 60_000))
    throw new LochanError(
      'invalid_argument',
      "slowLeaf takes a leaf's number from 0, and a delayMillis of up to 60,000.",
    );
  if (minScanFraction !== undefined && !(minScanFraction > 0 && minScanFraction <= 1))
    throw new LochanError('invalid_argument', 'minScanFraction must be above 0 and at most 1.');
  return { rowLimit, sampleRows, reflections, slowLeaf, wholeTree, minScanFraction, takesPartial: 'running' };
}

function toBlob(file: Blob | ArrayBuffer | ArrayBufferView): Blob {
  if (file instanceof Blob) return file;
  if (file instanceof ArrayBuffer || ArrayBuffer.isView(file)) return new Blob([file as BlobPart]);
  throw new LochanError('invalid_argument', 'Give a File, a Blob or bytes. For text, use new Blob([text]).');
}

function toLocalFile(given: File | LocalFile): LocalFile {
  const { path, file } =
    given instanceof Blob ? { path: given.webkitRelativePath || given.name, file: given } : { ...given };
  if (typeof path === 'string' && file instanceof Blob) return { path, file };
  throw new LochanError('invalid_argument', 'addFiles takes a list of Files, or of { path, file }.');
}

/** An address is relative to the page, which the workers do not know. */
function toAbsolute(url: string | URL): string {
  // These are paths, in which `?` and `#` are nothing special.
  if (typeof url === 'string' && /^(s3a?|hf):/i.test(url)) return url;
  try {
    return new URL(url, globalThis.document?.baseURI).href;
  } catch {
    throw new LochanError(
      'invalid_argument',
      'This is not a URL. Give a whole address, such as https://example.org/a.parquet.',
    );
  }
}

/** The public API over threads of any kind. */
export async function connect(
  options: EngineOptions,
  spawn: Spawn,
  { confirmFetch, ...reach }: Pick<OpenOptions, 'confirmFetch' | 'hosts' | 'confirmHost'> = {},
): Promise<Lochan> {
  const policy = hostPolicy(reach);
  const listeners = new Map<string, Listener>();
  const receivers = new Map<string, FileReceiver>();
  const subscribers = new Set<(change: Change) => void>();
  const threads = new Supervisor({ ...options, guardsHosts: policy !== undefined }, spawn, {
    // Each is called by itself, so that one that throws is reported and stops no other.
    changed: async (change) =>
      subscribers.forEach((tell) => queueMicrotask(() => subscribers.has(tell) && tell(change))),
    confirmFetch: async (bytes, job) => (await confirmFetch?.(bytes, job)) ?? !confirmFetch,
    mayContact: async (place) => policy?.mayContact(place) ?? true,
    follow: async (url, headers) => policy?.follow(url, headers),
    progress: async (job, progress) => listeners.get(job)?.(progress),
    receive: async (job, piece) => receivers.get(job)?.receive(piece),
  });
  const { broker } = threads;
  const storage = await threads.start();

  /** Ties a job to its signal and its listener until the returned function is called. */
  function watch(job: string, signal?: AbortSignal, onProgress?: Listener): () => void {
    if (signal?.aborted) throw cancelled();
    const cancel = (): void => unawaited(broker.cancel(job));
    signal?.addEventListener('abort', cancel);
    if (onProgress) listeners.set(job, onProgress);
    return () => {
      signal?.removeEventListener('abort', cancel);
      listeners.delete(job);
    };
  }

  function toRequest(job: string, text: string, { params, output, label }: Query): Request {
    demandText(text, 'The SQL');
    if (label !== undefined) demandText(label, 'A label');
    return { job, text, label: label?.slice(0, LONGEST_LABEL), parameters: params && toParameters(params), output };
  }

  /** Takes the files that a job sends while `call` is under way. */
  async function receiving<T>(job: string, { onFile }: Query, call: () => Promise<T>): Promise<T> {
    const receiver = new FileReceiver(onFile);
    receivers.set(job, receiver);
    try {
      return await call();
    } catch (error) {
      receiver.fail(error);
      throw error;
    } finally {
      receivers.delete(job);
    }
  }

  async function run(
    job: string,
    text: string,
    query: Query,
    onProgress?: Listener,
    limits?: SubmitOptions,
  ): Promise<Outcome> {
    const request = {
      ...toRequest(job, text, query),
      takesPartial: query.takesPartial,
      ...(limits && toLimits(limits)),
      over: query.over && (await lend(query.over)),
    };
    const unwatch = watch(job, query.signal, onProgress);
    return receiving(job, query, () => broker.run(request, onProgress ? 'keep' : 'send')).finally(unwatch);
  }

  async function add(
    name: DatasetName,
    source: Parameters<Sources['add']>[1],
    { signal, onProgress, ...rest }: AddOptions,
  ): Promise<Added> {
    for (const part of [name].flat()) demandText(part, "A dataset's name");
    const job = newId();
    const unwatch = watch(job, signal, onProgress);
    return broker.add(job, name, source, rest).finally(unwatch);
  }

  function inspect<Answer>(question: Question, text: string, query: Query): Promise<Answer> {
    const request = toRequest(newId(), text, query);
    const unwatch = watch(request.job, query.signal);
    return broker.inspect(request, question).finally(unwatch) as Promise<Answer>;
  }

  return {
    storage,
    inspect: inspectorOf(inspect),
    documents: documentsOf(broker),
    addFile: async (name, file, options = {}) => add(name, toBlob(file), options),
    addUrl: async (name, url, options = {}) => add(name, [url].flat().map(toAbsolute), options),
    addFiles: async (name, files, options = {}) => add(name, { files: Array.from(files, toLocalFile) }, options),

    async append(name, rows, options = {}) {
      for (const part of [name].flat()) demandText(part, "A dataset's name");
      return broker.append([name].flat(), toEvents(rows), options);
    },

    async addSource(name, url, { signal, ...options } = {}) {
      demandText(name, "A source's name");
      const job = newId();
      const unwatch = watch(job, signal);
      return broker.addSource(job, name, toAbsolute(url), options).finally(unwatch);
    },

    addFunctions: async (url) => broker.addFunctions(toAbsolute(url)),

    async preview(source, { signal, onProgress, ...options } = {}): Promise<Preview> {
      const given = typeof source === 'string' || source instanceof URL ? toAbsolute(source) : toBlob(source);
      const job = newId();
      const unwatch = watch(job, signal, onProgress);
      const { batches, ...findings } = await broker.preview(job, given, options).finally(unwatch);
      return { ...findings, rows: toTable(toSchema(findings.columns, {}), batches) };
    },

    export: (text, { params, signal, over, label, ...output } = {}) =>
      new Promise(
        (onFile, reject) => void run(newId(), text, { params, signal, over, label, output, onFile }).catch(reject),
      ),

    exportWorkspace: ({ signal, onProgress, ...options } = {}) =>
      new Promise((onFile, reject) => {
        const job = newId();
        const unwatch = watch(job, signal, onProgress);
        receiving(job, { onFile }, () => broker.exportWorkspace(job, options))
          .catch(reject)
          .finally(unwatch);
      }),

    async importWorkspace(file, { signal, onProgress, ...options } = {}) {
      const [job, blob] = [newId(), toBlob(file)];
      const unwatch = watch(job, signal, onProgress);
      return broker.importWorkspace(job, blob, options).finally(unwatch);
    },

    async sql(text, query = {}): Promise<Table> {
      const { heading, batches = [] } = await run(newId(), text, { ...query, takesPartial: 'final' });
      return toTable(toSchema(heading.fields, heading.metadata), batches);
    },

    async rows<Row>(text: string, { onProfile, ...query }: RowsOptions = {}): Promise<Row[]> {
      const { heading, profile, batches = [] } = await run(newId(), text, query);
      onProfile?.(profile);
      return toRows(heading.fields, batches) as Row[];
    },

    async *stream(text, query = {}): AsyncGenerator<RecordBatch, void> {
      const request = { ...toRequest(newId(), text, query), over: query.over && (await lend(query.over)) };
      const unwatch = watch(request.job, query.signal);
      let schema: Schema | undefined;
      try {
        const first = await receiving(request.job, query, () => broker.stream(request));
        for (let part = first; part; part = await broker.pull(request.job)) {
          schema ??= toSchema(part.heading.fields, part.heading.metadata);
          yield toRecordBatch(schema, part.batch);
        }
      } finally {
        unwatch();
        unawaited(broker.release(request.job));
      }
    },

    submit(text, query = {}): Job {
      const job = newId();
      return new SubmittedJob(job, broker, (onProgress) => run(job, text, query, onProgress, query));
    },

    check: async (text, query = {}) => broker.check(toRequest(newId(), text, query)),
    fetchedBytes: () => broker.fetchedBytes(),
    clearFetched: () => broker.clearFetched(),

    subscribe(listener) {
      const tell = (change: Change): void => listener(change);
      if (subscribers.add(tell).size === 1) unawaited(broker.watch(true));
      return () => {
        if (subscribers.delete(tell) && subscribers.size === 0) unawaited(broker.watch(false));
      };
    },

    cancel: async (job) => (demandText(job, "A job's id"), broker.cancel(job)),
    profile: async (job) => (demandText(job, "A job's id"), broker.profile(job)),

    fetch: fetchFrom(broker),
    close: () => threads.close(),
  };
}
