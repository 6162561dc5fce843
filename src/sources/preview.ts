import type { Field, SqlType } from '../core/types';
import type { HostOptions } from './host-options';
import type { ReadOptions, SourceOptions } from './options';

export interface PreviewOptions extends SourceOptions, HostOptions {
  /** How many rows to show. The default is 100. */
  readonly limit?: number;
  /** The dataset that the file is to replace, or with `append` to be added to. */
  readonly dataset?: string | readonly string[];
}

/** How a file differs from the dataset that it is meant for. */
export interface Changes {
  readonly added: readonly Field[];
  readonly missing: readonly Field[];
  /** Where the file would be refused, `to` is the type that it has by itself. */
  readonly retyped: readonly { readonly name: string; readonly from: SqlType; readonly to: SqlType }[];
  /** What works now, and would not with the file's columns. */
  readonly broken: readonly { readonly kind: 'view' | 'reflection'; readonly name: string; readonly reason: string }[];
  /** The same file, if the dataset has it already. The time is in milliseconds since 1970. */
  readonly repeats?: { readonly name: string; readonly addedAt: number };
  /** The error that adding the file with these options would give. */
  readonly refusal?: string;
}

/** What adding a file would give. */
export interface Findings {
  /** The options that were given or reused, and those that were worked out. */
  readonly options: ReadOptions;
  readonly columns: readonly Field[];
  readonly notes: readonly string[];
  /** Of a workbook. */
  readonly sheets?: readonly string[];
  /** Only the start of the file was read, so later rows may yet change a type or be refused. */
  readonly sampled: boolean;
  readonly changes?: Changes;
}
