import type { OperatorProfile, QueryProfile } from '../../client';
import { formatDuration } from '../figures';

/** Finer than a job's time. Browsers' clocks count in tenths of a millisecond. */
export function formatMillis(millis: number): string {
  if (millis < 0.05) return '< 0.1 ms';
  return millis < 9.95 ? `${millis.toFixed(1)} ms` : formatDuration(millis);
}

/** An operator's description is a word, and then its particulars. */
export const nameOf = ({ description }: OperatorProfile): string => description.split(' ', 1)[0];

export const particularsOf = (operator: OperatorProfile): string =>
  operator.description.slice(nameOf(operator).length + 1);

/** The pipelines that an operator is in, with the names that EXPLAIN ANALYZE gives them. */
export const pipelinesAround = (id: number, { pipelines }: QueryProfile) =>
  pipelines.flatMap((pipeline, index) =>
    pipeline.operators.includes(id) ? { ...pipeline, name: `P${index + 1}` } : [],
  );

/** All the time in which it had a part, though others had too. */
export const millisOf = (id: number, query: QueryProfile): number =>
  pipelinesAround(id, query).reduce((sum, { millis }) => sum + millis, query.operators[id].ownMillis);
