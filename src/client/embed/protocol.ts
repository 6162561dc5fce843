/**
 * What passes between an embed's frame and the page around it. This is not Comlink, which would let a page of another
 * origin walk and set any property of what the frame exposes.
 */
import type { Added, AppendOptions, Appended, DatasetName, HostOptions, SourceOptions } from '../../broker/protocol';
import type { ErrorCode, Span } from '../../core/errors';
import type { QueryOptions } from '../types';

type Key = string | number | boolean | null;

/** A filter of the explorer. A range is from its first end to just under its second, and times are in milliseconds. */
export type EmbedFilter = { dimension: string } & (
  | { kind: 'values'; values: Key[]; exclude?: boolean }
  | { kind: 'contains' | 'regexp'; text: string; exclude?: boolean }
  | { kind: 'range'; from?: number; to?: number; exclude?: boolean }
  | { kind: 'fixed'; from: number; to: number }
  | {
      kind: 'relative';
      count: number;
      unit: 'minute' | 'hour' | 'day' | 'week' | 'month' | 'quarter' | 'year';
      anchor: 'now' | 'newest';
      complete?: boolean;
    }
  | { kind: 'measure'; measure: string; op: '>=' | '>' | '<=' | '<' | '=' | '<>'; value: number }
);

/** All that an embedder can ask of its frame. */
export interface EmbedApi {
  /** Imports a file as a table. */
  addFile(name: DatasetName, file: Blob | ArrayBuffer | ArrayBufferView, options?: SourceOptions): Promise<Added>;
  /** Adds a remote file, whose host the reader is not asked about. */
  addUrl(name: DatasetName, url: string, options?: SourceOptions & HostOptions): Promise<Added>;
  /** Adds rows to a table, which it makes if there is none. */
  addRows(name: DatasetName, rows: readonly object[], options?: AppendOptions): Promise<Appended>;
  /** Runs SQL and gives its rows, without showing them. */
  rows(sql: string, options?: Pick<QueryOptions, 'params'>): Promise<Record<string, unknown>[]>;
  /** Shows other SQL in a cell, a result or the chart of a result. */
  setSql(sql: string): Promise<void>;
  /** Replaces the filters of a chart, an explorer or a dashboard. */
  setFilters(filters: readonly EmbedFilter[]): Promise<void>;
}

/** The embedder posts this to the frame's window with a port, which carries all else. */
export const CONNECT = 'lochan-connect';

export interface Call {
  readonly id: number;
  readonly method: string;
  readonly args: readonly unknown[];
}

interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
  readonly span?: Span;
}

export interface EmbedEvents {
  /** The workspace is open for the first time. */
  ready: null;
  /** The reader has changed the filters, which are now these. */
  select: { readonly filters: readonly EmbedFilter[] };
  /** The embed cannot be shown. */
  failure: Failure;
}

export type Notice = { [Type in keyof EmbedEvents]: { type: Type; detail: EmbedEvents[Type] } }[keyof EmbedEvents];

export type Reply = Notice | { readonly id: number; readonly value?: unknown; readonly failure?: Failure };

/** Posted to the parent's window, so that a plain iframe can follow it too. */
export interface Height {
  readonly type: 'lochan-height';
  readonly height: number;
}
