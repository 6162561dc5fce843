import type { Question } from '../broker/inspect';
import type { QueryInspection, SegmentInspection, SegmentOptions } from '../broker/inspect/types';
import type { DatasetName } from '../broker/protocol';

interface InspectOptions {
  readonly params?: readonly unknown[] | Readonly<Record<string, unknown>>;
  readonly signal?: AbortSignal;
}

/** The engine's insides. These calls change nothing, and stay out of the job history. */
export interface Inspector {
  /** Runs one query, drops its rows, and tells what each stage made of it. */
  query(text: string, options?: InspectOptions): Promise<QueryInspection>;
  /** How one segment of a stored table is encoded and indexed, and how a filter combines its bitmaps. */
  segment(table: DatasetName, options?: SegmentOptions & InspectOptions): Promise<SegmentInspection>;
  /** A query's rows as they would be if a table had only these segments, which are numbered from 1. */
  part<Row = Record<string, unknown>>(
    text: string,
    table: DatasetName,
    segments: readonly number[],
    options?: InspectOptions,
  ): Promise<Row[]>;
}

export const inspectorOf = (
  ask: <Answer>(question: Question, text: string, options: InspectOptions) => Promise<Answer>,
): Inspector => ({
  query: async (text, options = {}) => ask({ kind: 'query' }, text, options),
  segment: async (table, { params, signal, filter, ...options } = {}) =>
    ask({ kind: 'segment', path: [table].flat(), options }, filter ?? '', { params, signal }),
  part: async (text, table, segments, options = {}) =>
    ask({ kind: 'part', path: [table].flat(), segments: [segments].flat() }, text, options),
});
