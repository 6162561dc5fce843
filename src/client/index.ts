export type { JobProgress, Profile } from '../broker/profile';
export { LochanError, type ErrorCode, type Span } from '../core/errors';
export type { Field, SqlType } from '../core/types';
export type { ReflectionOutcome } from '../reflections/outcome';
export type { Added } from '../sources/options';
export { open } from './open';
export type { AddOptions, Job, Lochan, OpenOptions, QueryOptions } from './types';
