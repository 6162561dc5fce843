/** SQL, the jobs that run it, and their results. */
import * as v from 'valibot';
import { resultBudget } from '../../broker/budget';
import type { Host } from '../../broker/gateway';
import type { JobRecord } from '../../broker/history/record';
import { toLochanError, unawaited } from '../../broker/link';
import type { HttpResponse } from '../../broker/protocol';
import { runScript } from '../../broker/script';
import { LochanError } from '../../core/errors';
import { newId } from '../../core/ids';
import { copyRows } from '../../core/slice';
import type { Field } from '../../core/types';
import { count, fields, invalid, list, name, read, readBody, text } from '../body';
import { Missing, respond, respondEmpty, respondJson, type Api, type Call } from '../http';
import { arrayOf, cellsOf, cellWriter, objectWriter, type TimeStyle } from '../json';
import { inContext } from './context';
import { describeFields } from './fields';

const LABEL = 'REST';
const RESULTS_KEPT = 1000;
const MOST_ROWS = 500;

const submission = fields({ sql: text, context: list(name) });

const paging = fields({
  offset: v.optional(count(), 0),
  limit: v.optional(
    v.pipe(
      count(),
      v.check((limit) => limit <= MOST_ROWS, `at most ${MOST_ROWS}`),
    ),
    100,
  ),
});

const dremioTime: TimeStyle = (iso, { kind }) => (kind === 'date' ? iso.split('T')[0] : iso.replace('T', ' '));

const relationships = { used: 'CHOSEN', too_expensive: 'MATCHED', did_not_cover: 'CONSIDERED', unavailable: undefined };

interface Held {
  readonly fields: readonly Field[];
  readonly size: { readonly rowCount: number; readonly byteCount: number };
}

export function jobRoutes({ engine, jobs, results }: Host): Api['routes'] {
  /** The results of the jobs that have completed, oldest first. */
  const held = new Map<string, Held>();
  /** No client releases its results, so together they stay within this, and leave the rest to `db.sql`. */
  const budget = resultBudget(engine.options) / 2;

  function makeRoom(byteCount: number): void {
    let total = [...held.values()].reduce((sum, { size }) => sum + size.byteCount, byteCount);
    for (const [id, { size }] of held) {
      if (total <= budget && held.size < RESULTS_KEPT) return;
      total -= size.byteCount;
      held.delete(id);
      results.release(id);
    }
  }

  function start(id: string, sql: string, refusal?: LochanError): Promise<void> {
    return jobs.run(id, { type: 'QUERY', text: sql, label: LABEL }, async (job) => {
      if (refusal) throw refusal;
      let result = { fields: [] as readonly Field[], size: results.begin(id) };
      try {
        for await (const output of runScript(engine, job, { job: id, text: sql }, false)) {
          if ('fields' in output) result = { fields: output.fields, size: results.begin(id) };
          else results.add(result.size, output);
          if (result.size.byteCount > budget)
            throw new LochanError(
              'out_of_memory',
              'The result is too large to keep. Add a LIMIT, or raise memoryLimit.',
            );
          makeRoom(result.size.byteCount);
        }
        held.set(id, result);
      } catch (error) {
        results.release(id);
        throw error;
      } finally {
        // Its client asks the history how it ended, whatever the statement was.
        job.isLookUp = false;
      }
    });
  }

  async function submit(call: Call): Promise<HttpResponse> {
    const { sql, context } = readBody(submission, call);
    const id = newId();
    try {
      unawaited(start(id, inContext(sql, context, 'context', await engine.catalog.latest())));
    } catch (thrown) {
      // A fault in the SQL is the job's, with a context as without one.
      const error = toLochanError(thrown);
      if (!error.span) throw error;
      unawaited(start(id, sql, error));
    }
    return respondJson({ id });
  }

  async function recordOf({ parts: [id] }: Call): Promise<JobRecord> {
    const record = await engine.history.find(id);
    if (!record) throw new Missing(`There is no job "${id}".`);
    return record;
  }

  async function status(call: Call): Promise<HttpResponse> {
    const {
      id,
      type,
      label,
      status,
      error,
      submittedAt,
      queuedMillis = 0,
      totalMillis,
      ...record
    } = await recordOf(call);
    const hasEnded = ['COMPLETED', 'FAILED', 'CANCELED'].includes(status);
    const reflectionRelationships = record.reflections.flatMap(({ id: reflectionId = '', outcome }) => {
      const datasetId = engine.catalog.snapshot.reflections.get(reflectionId)?.datasetId;
      return relationships[outcome] ? { datasetId, reflectionId, relationship: relationships[outcome] } : [];
    });
    return respondJson({
      jobState: status,
      rowCount: held.get(id)?.size.rowCount ?? record.rowsReturned,
      errorMessage: status === 'FAILED' ? error : '',
      startedAt: new Date(submittedAt),
      endedAt: hasEnded ? new Date(submittedAt + queuedMillis + totalMillis) : undefined,
      acceleration: reflectionRelationships.length > 0 ? { reflectionRelationships } : undefined,
      queryType: label === LABEL ? LABEL : type === 'QUERY' ? 'UI_RUN' : type,
      queueName: 'default',
      queueId: 'default',
      resourceSchedulingStartedAt: new Date(submittedAt),
      resourceSchedulingEndedAt: new Date(submittedAt + queuedMillis),
      cancellationReason: status === 'CANCELED' ? error : '',
    });
  }

  async function page(call: Call): Promise<HttpResponse> {
    const { offset, limit } = read(paging, Object.fromEntries(call.search));
    const [id] = call.parts;
    const result = held.get(id);
    if (!result) {
      const { status, error = '' } = await recordOf(call);
      if (status !== 'COMPLETED') throw invalid(`The job has no results, since it is ${status}. ${error}`.trim());
      throw new Missing("The job's results are not kept. Run it again with POST /api/v3/sql.");
    }
    const writers = result.fields.map(({ type }) => cellWriter(type, dremioTime));
    const write = objectWriter(result.fields.map(({ name }) => name));
    const rows = copyRows(results.batchesOf(id), offset, limit).flatMap((batch) => cellsOf(batch, writers).map(write));
    const schema = JSON.stringify(describeFields(result.fields));
    return respond(`{"rowCount":${result.size.rowCount},"schema":${schema},"rows":${arrayOf(rows)}}`);
  }

  async function cancel(call: Call): Promise<HttpResponse> {
    if (jobs.cancel(call.parts[0])) return respondEmpty();
    throw invalid(`The job cannot be cancelled, since it is ${(await recordOf(call)).status}.`);
  }

  return { 'POST /sql': submit, 'GET /job/:id': status, 'GET /job/:id/results': page, 'POST /job/:id/cancel': cancel };
}
