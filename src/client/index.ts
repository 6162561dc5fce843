export type { JobProgress, Profile, ReflectionOutcome } from '../broker/profile';
export { LochanError, type ErrorCode, type Span } from '../core/errors';
export type { Field, SqlType } from '../core/types';
export { open } from './open';
export type { AddOptions, Job, Lochan, OpenOptions, QueryOptions } from './types';
