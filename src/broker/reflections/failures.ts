import type { Draft } from '../../catalog/draft';
import type { DatasetVersion, Failures, Refresh } from '../../catalog/reflection';
import { LochanError, type ErrorCode } from '../../core/errors';
import { newId } from '../../core/ids';
import { withoutSecrets } from '../history/secrets';
import { logged } from './build';
import { sameVersions } from './freshness';

/** A refresh that nothing stopped is `cancelled` where the user has declined its download, and must not ask again. */
const DATA_ERRORS: readonly ErrorCode[] = [
  'cancelled',
  'conversion',
  'overflow',
  'invalid_argument',
  'invalid_query',
  'bad_file',
];
const DEFINITION_ERRORS: readonly ErrorCode[] = ['not_found', 'ambiguous', 'type_mismatch', 'unsupported', 'syntax'];

export const isAmong = (error: unknown, codes: readonly ErrorCode[]): boolean =>
  error instanceof LochanError && codes.includes(error.code);

/** How far a refresh got. */
export interface Attempt {
  readonly startedAt: number;
  jobId: string;
  inputs: readonly DatasetVersion[];
}

function causeOf(error: unknown): Failures['cause'] {
  if (isAmong(error, DEFINITION_ERRORS)) return 'definition';
  return isAmong(error, DATA_ERRORS) ? 'data' : 'passing';
}

/** Counts a failed refresh. The materialization stays as it is. */
export function putFailure(draft: Draft, id: string, error: unknown, { startedAt, jobId, inputs }: Attempt): void {
  const reflection = draft.snapshot.reflections.get(id);
  if (!reflection) return;
  const { error: message = '' } = withoutSecrets('', error instanceof Error ? error.message : String(error));
  const [at, cause, before] = [Date.now(), causeOf(error), reflection.failures];
  if (cause === 'definition' && message === before?.message && sameVersions(before.inputs, inputs)) return;
  const seriesId = newId();
  const nothing = { ordinal: 0, inputRows: 0, inputBytes: 0, outputRows: 0, outputBytes: 0 };
  const refresh: Refresh = {
    id: seriesId,
    seriesId,
    jobId,
    state: 'FAILED',
    message,
    startedAt,
    endedAt: at,
    ...nothing,
  };
  const failures = { count: (before?.count ?? 0) + 1, message, at, cause, inputs };
  draft.putReflection({ ...reflection, failures, refreshes: logged(reflection, refresh) });
}
