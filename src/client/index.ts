export type {
  JobProfile,
  JobProgress,
  OperatorProfile,
  Profile,
  QueryProfile,
  SentQuery,
  TimeSpan,
  TreeTask,
} from '../broker/profile';
export { LochanError, type ErrorCode, type Span } from '../core/errors';
export type { Field, SqlType } from '../core/types';
export type { ReflectionOutcome } from '../reflections/outcome';
export type {
  Appended,
  AppendOptions,
  Change,
  DatasetName,
  HostOptions,
  ImportedWorkspace,
  LocalFile,
  TrinoOptions,
} from '../broker/protocol';
export type { Added } from '../sources/options';
export type { Changes, PreviewOptions } from '../sources/preview';
export type { DocumentKey, StoredDocument } from '../broker/documents';
export type { Documents } from './documents';
export type { Inspector } from './inspect';
export type * from '../broker/inspect/types';
export { open } from './open';
export type {
  AddOptions,
  AggregateDefinition,
  ExportOptions,
  OutputFile,
  Preview,
  Job,
  Lochan,
  OpenOptions,
  QueryOptions,
  RowsOptions,
  ScalarDefinition,
  QueryProgress,
  SubmitOptions,
} from './types';
