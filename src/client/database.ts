import type { RecordBatch, Schema, Table } from 'apache-arrow';
import { cancelled, unawaited } from '../broker/link';
import type { Added, EngineOptions, Outcome, Request } from '../broker/protocol';
import { toRecordBatch, toSchema, toTable } from '../core/arrow-out';
import { LochanError } from '../core/errors';
import { newId } from '../core/ids';
import { toRows } from '../core/rows';
import { SubmittedJob, type Listener } from './job';
import { toParameters } from './parameters';
import { Threads, type Spawn } from './threads';
import type { AddOptions, Job, Lochan, QueryOptions } from './types';

function demandText(value: unknown, what: string): void {
  if (typeof value !== 'string') throw new LochanError('invalid_argument', `${what} must be a string.`);
}

function toBlob(file: Blob | ArrayBuffer | ArrayBufferView): Blob {
  if (file instanceof Blob) return file;
  if (file instanceof ArrayBuffer || ArrayBuffer.isView(file)) return new Blob([file as BlobPart]);
  throw new LochanError('invalid_argument', 'addFile takes a File, a Blob or bytes. For text, use new Blob([text]).');
}

/** An address is relative to the page, which the workers do not know. */
function toAbsolute(url: string | URL): string {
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
export async function connect(options: EngineOptions, spawn: Spawn): Promise<Lochan> {
  const listeners = new Map<string, Listener>();
  const threads = new Threads(options, spawn, { progress: async (job, progress) => listeners.get(job)?.(progress) });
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

  function toRequest(job: string, text: string, { params }: QueryOptions): Request {
    demandText(text, 'The SQL');
    return { job, text, parameters: params && toParameters(params) };
  }

  async function run(job: string, text: string, query: QueryOptions, onProgress?: Listener): Promise<Outcome> {
    const request = toRequest(job, text, query);
    const unwatch = watch(job, query.signal, onProgress);
    return broker.run(request, onProgress ? 'keep' : 'send').finally(unwatch);
  }

  async function add(name: string, source: Blob | string, { signal, onProgress, ...rest }: AddOptions): Promise<Added> {
    demandText(name, "A dataset's name");
    const job = newId();
    const unwatch = watch(job, signal, onProgress);
    return broker.add(job, name, source, rest).finally(unwatch);
  }

  return {
    storage,
    addFile: async (name, file, options = {}) => add(name, toBlob(file), options),
    addUrl: async (name, url, options = {}) => add(name, toAbsolute(url), options),

    async sql(text, query = {}): Promise<Table> {
      const { heading, batches = [] } = await run(newId(), text, query);
      return toTable(toSchema(heading.fields, heading.metadata), batches);
    },

    async rows<Row>(text: string, query: QueryOptions = {}): Promise<Row[]> {
      const { heading, batches = [] } = await run(newId(), text, query);
      return toRows(heading.fields, batches) as Row[];
    },

    async *stream(text, query = {}): AsyncGenerator<RecordBatch, void> {
      const request = toRequest(newId(), text, query);
      const unwatch = watch(request.job, query.signal);
      let schema: Schema | undefined;
      try {
        for (let part = await broker.stream(request); part; part = await broker.pull(request.job)) {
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
      return new SubmittedJob(job, broker, (onProgress) => run(job, text, query, onProgress));
    },

    close: () => threads.close(),
  };
}
