/** Tasks. Each is a job with the task's id, so its status is in the job history, for other tabs too. */
import * as v from 'valibot';
import type { JobRecord } from '../../../broker/history/record';
import { unawaited } from '../../../broker/link';
import type { HttpResponse } from '../../../broker/protocol';
import { LochanError } from '../../../core/errors';
import { newId } from '../../../core/ids';
import { fields, inert, name, readBody, shape, variants } from '../../body';
import { Missing, respondJson, type Call } from '../../http';
import { inSession, type Session } from '../../session';
import { compact, compactionFields } from './compaction';
import type { RowStats } from './faults';
import { ingest, ingestionSpec } from './ingestion';

interface Task {
  readonly type: string;
  readonly id?: string;
  readonly dataSource: string;
  readonly run: (session: Session) => Promise<RowStats | undefined>;
}

const common = {
  id: v.optional(name),
  context: v.optional(
    fields(inert('priority forceTimeChunkLock useConcurrentLocks taskLockTimeout storeCompactionState')),
  ),
};

const indexing = (type: string) =>
  shape({ ...common, spec: ingestionSpec }, ({ id, spec }): Task => ({
    type,
    id,
    dataSource: spec.dataSchema.dataSource,
    run: (session) => ingest(spec, session),
  }));

const task = variants<Task>({
  index_parallel: indexing('index_parallel'),
  index: indexing('index'),
  compact: shape({ ...common, ...compactionFields }, (spec) => ({
    ...spec,
    type: 'compact',
    run: (session) => compact(spec, session),
  })),
});

const LABEL = 'Druid task';
const JOINT = ' task for ';
const REPORTS_KEPT = 1000;

/** The files that it stores to read them last only as long as it does. */
const runWithInputs = ({ run }: Task, session: Session): Promise<RowStats | undefined> => {
  const { catalog, staged } = session.scope;
  return catalog.writing(() =>
    run(session).finally(() => catalog.discard([...staged.values()].flatMap(({ segments }) => segments))),
  );
};

export class Tasks {
  readonly #stats = new Map<string, RowStats | undefined>();

  async submit(call: Call): Promise<HttpResponse> {
    const given = readBody(task, call);
    const { type, dataSource, id = `${type}_${dataSource}_${newId().slice(0, 8)}_${new Date().toISOString()}` } = given;
    if ((given.id && (await call.host.engine.history.find(id))) || this.#stats.has(id))
      throw new LochanError('already_exists', `There is a task "${id}" already. Give another id, or none.`);
    this.#stats.set(id, undefined);
    for (const oldest of this.#stats.keys()) if (this.#stats.size > REPORTS_KEPT) this.#stats.delete(oldest);
    const purpose = { type: 'IMPORT', text: type + JOINT + dataSource, label: LABEL } as const;
    const work = async (session: Session): Promise<void> =>
      void this.#stats.set(id, await runWithInputs(given, session));
    // How it ends is told by its status.
    unawaited(inSession({ ...call, id }, purpose, work, { timeZone: 'UTC' }));
    return respondJson({ task: id });
  }

  async status(call: Call): Promise<HttpResponse> {
    const { id, text, status, error, submittedAt, totalMillis } = await find(call);
    const statusCode =
      status === 'COMPLETED' ? 'SUCCESS' : status === 'FAILED' || status === 'CANCELED' ? 'FAILED' : 'RUNNING';
    const joint = text.indexOf(JOINT);
    const createdTime = new Date(submittedAt).toISOString();
    return respondJson({
      task: id,
      status: {
        id,
        groupId: id,
        type: text.slice(0, joint),
        createdTime,
        queueInsertionTime: createdTime,
        statusCode,
        status: statusCode,
        runnerStatusCode: statusCode === 'RUNNING' ? statusCode : 'NONE',
        duration: statusCode === 'RUNNING' ? -1 : Math.round(totalMillis),
        location: { host: null, port: -1, tlsPort: -1 },
        dataSource: text.slice(joint + JOINT.length),
        errorMsg: error ?? null,
      },
    });
  }

  async reports(call: Call): Promise<HttpResponse> {
    const { id: taskId } = await find(call);
    const buildSegments = this.#stats.get(taskId);
    if (!buildSegments) throw new Missing('Only an index task that has succeeded in this tab has a report.');
    const payload = { ingestionState: 'COMPLETED', rowStats: { buildSegments }, errorMsg: null };
    return respondJson({ ingestionStatsAndErrors: { type: 'ingestionStatsAndErrors', taskId, payload } });
  }

  async shutDown(call: Call): Promise<HttpResponse> {
    const { id } = await find(call);
    call.host.jobs.cancel(id);
    return respondJson({ task: id });
  }
}

async function find({ host, parts: [id] }: Call): Promise<JobRecord> {
  const record = await host.engine.history.find(id);
  if (record?.label === LABEL) return record;
  throw new Missing(`There is no task "${id}".`);
}
