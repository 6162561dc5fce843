export type { JobProgress, Profile } from '../broker/profile';
export { LochanError, type ErrorCode, type Span } from '../core/errors';
export type { Field, SqlType } from '../core/types';
export type { ReflectionOutcome } from '../reflections/outcome';
export type { Change, DatasetName, HostOptions, LocalFile } from '../broker/protocol';
export type { Added } from '../sources/options';
export type { Changes, PreviewOptions } from '../sources/preview';
export { open } from './open';
export type { AddOptions, ExportOptions, OutputFile, Preview, Job, Lochan, OpenOptions, QueryOptions } from './types';
