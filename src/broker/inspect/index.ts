import type { Engine } from '../engine';
import { attempt } from '../attempts';
import type { Job } from '../job';
import type { Request } from '../protocol';
import { inZone } from '../script';
import type { Scope } from '../scope';
import { inspectPart, inspectQuery } from './query';
import { inspectSegment } from './segment';
import type { SegmentOptions } from './types';

/** Each comes with a text: a query, or a segment's filter. */
export type Question =
  | { readonly kind: 'query' }
  | { readonly kind: 'part'; readonly path: readonly string[]; readonly segments: readonly number[] }
  | { readonly kind: 'segment'; readonly path: readonly string[]; readonly options: SegmentOptions };

function answer(question: Question, text: string, scope: Scope): Promise<unknown> {
  switch (question.kind) {
    case 'query':
      return inspectQuery(text, scope);
    case 'part':
      return inspectPart(text, question.path, question.segments, scope);
    case 'segment':
      return inspectSegment(question.path, question.options, text, scope);
  }
}

export function inspect(question: Question, { text, parameters }: Request, engine: Engine, job: Job): Promise<unknown> {
  const { options, settings } = engine;
  const tuning = { ...options.tuning, keepsModules: question.kind === 'query' };
  return attempt({ ...engine, options: { ...options, tuning } }, job, (scope) => answer(question, text, scope), {
    parameters: inZone(parameters, settings.TimeZone),
  });
}
