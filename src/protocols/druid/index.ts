/** The routes under /druid. */
import type { HttpResponse } from '../../broker/protocol';
import type { ErrorCode, LochanError } from '../../core/errors';
import { readBody } from '../body';
import { respond, respondJson, statusOf, type Api, type Call } from '../http';
import { arrayOf } from '../json';
import { idHeader, QueryTimeout, RunningQueries } from './context';
import { nativeQuery } from './queries';
import { answerSql } from './sql';
import type { Tasks } from './tasks';

const categories: Readonly<Record<number, string>> = { 400: 'INVALID_INPUT', 404: 'NOT_FOUND', 504: 'TIMEOUT' };

const errors: Partial<Record<ErrorCode, string>> = {
  cancelled: 'Query cancelled',
  limit_exceeded: 'Resource limit exceeded',
  out_of_memory: 'Resource limit exceeded',
  unsupported: 'Unsupported operation',
};

function fail(error: LochanError, given?: number): HttpResponse {
  const isTimeout = error instanceof QueryTimeout;
  const status = given ?? (isTimeout ? 504 : statusOf(error));
  return respondJson(
    {
      error: isTimeout ? 'Query timeout' : (errors[error.code] ?? 'druidException'),
      errorCode: error.code,
      category: categories[status] ?? 'RUNTIME_FAILURE',
      errorMessage: error.message,
      context: error.span ?? {},
    },
    status,
  );
}

export function druidApi(): Api {
  const running = new RunningQueries();
  let loading: Promise<Tasks> | undefined;
  const tasks = (): Promise<Tasks> => (loading ??= import('./tasks').then(({ Tasks }) => new Tasks()));

  async function answerNative(call: Call): Promise<HttpResponse> {
    const query = readBody(nativeQuery, call);
    const items = await running.run(call, query.context, (session) => query.answer(session));
    return respond(arrayOf(items), 'application/json', {
      'X-Druid-Query-Id': idHeader(query.context.queryId ?? call.id),
    });
  }

  return {
    fail,
    routes: {
      'POST /v2': answerNative,
      'POST /v2/sql': (call) => answerSql(call, running),
      'DELETE /v2/sql/:id': running.cancel,
      'DELETE /v2/:id': running.cancel,
      'POST /indexer/v1/task': async (call) => (await tasks()).submit(call),
      'GET /indexer/v1/task/:id/status': async (call) => (await tasks()).status(call),
      'GET /indexer/v1/task/:id/reports': async (call) => (await tasks()).reports(call),
      'POST /indexer/v1/task/:id/shutdown': async (call) => (await tasks()).shutDown(call),
    },
  };
}
