import { Heap } from '../codegen/arena';
import { rowLayout, type RowLayout } from '../codegen/layout';
import { present } from '../core/errors';
import { buffersOf } from '../core/vector';
import type { Kept } from '../plan/physical/operators';
import type { Pipeline, Sink } from './pipeline/pipeline';
import { drain } from './pipeline/run';
import type { Piece, Report } from './protocol';
import type { Query } from './query';
import { Rows, rowSink, sliceRuns, type Run } from './rows/rows';
import { idsOf } from './rows/source';
import { batchOf } from './rows/vectors';

/** Rows become a batch once they take this many bytes, and the query waits while this many more have not been fetched. */
const BATCH_BYTES = 1 << 21;
const WAITING_BYTES = 1 << 23;
/** A request for more rows is answered after this long even without any, so that progress is known. */
const PROGRESS_MS = 100;

/** One leaf's part of a result, which the broker fetches a report at a time. */
export class Output {
  readonly #sink: Sink;
  readonly #rows: Rows;
  readonly #heap: Heap;
  #pieces: Piece[] = [];
  #waitingBytes = 0;
  #reached = 0;
  #end?: { readonly error?: unknown };
  #wakeReader?: () => void;
  #wakeQuery?: () => void;

  constructor(
    private readonly query: Query,
    private readonly columns: readonly Kept[],
  ) {
    const rows = (this.#rows = new Rows(query.arena, rowLayout(columns)));
    this.#heap = new Heap(query.arena);
    this.#sink = {
      emit: rowSink(rows, idsOf(columns), this.#heap).emit,
      begin: (sequence) => rows.begin((this.#reached = Math.max(this.#reached, sequence))),
      settle: () => (rows.count * rows.layout.stride >= BATCH_BYTES ? this.#handOver() : undefined),
    };
    query.signal.addEventListener('abort', () => this.#wakeQuery?.());
  }

  async take(pipelines: readonly Pipeline[]): Promise<void> {
    const { query } = this;
    const [{ stored, node } = {}] = pipelines;
    if (!stored || pipelines.length > 1) return drain(query, pipelines, this.#sink);
    const { stride } = stored;
    const fields = this.columns.map(({ id }) => present(stored.fields.get(id), 'a stored column'));
    const mostRows = Math.ceil(BATCH_BYTES / stride);
    const outer = query.meter.runPipeline(node);
    for await (const run of stored.runs()) {
      this.#reached = Math.max(this.#reached, run.sequence);
      for (const counted of stored.counts) query.meter.addRows(counted, run.count);
      for (let from = 0; from < run.count; from += mostRows) {
        this.#add(this.#reached, { fields, stride }, sliceRuns([run], stride, from, mostRows));
        if (this.#waitingBytes >= BATCH_BYTES) await this.#handOver();
        await query.pause();
      }
    }
    query.meter.turnTo(outer);
  }

  finish(): void {
    this.#flush();
    this.#end = {};
    this.#wakeReader?.();
  }

  fail(error: unknown): void {
    this.#end = { error };
    this.#wakeReader?.();
  }

  async report(): Promise<Report> {
    if (!this.#end && this.#pieces.length === 0) {
      let timer: ReturnType<typeof setTimeout> | undefined;
      await new Promise<void>((resolve) => (timer = setTimeout((this.#wakeReader = resolve), PROGRESS_MS)));
      clearTimeout(timer);
      if (!this.#end) this.#flush();
    }
    if (this.#end && 'error' in this.#end) throw this.#end.error;
    const pieces = this.#pieces.splice(0);
    this.#waitingBytes = 0;
    this.#wakeQuery?.();
    const [progress, figures] = [{ ...this.query.progress }, this.query.meter.read()];
    return {
      pieces,
      reached: this.#reached,
      progress,
      figures,
      done: this.#end !== undefined,
      modules: this.query.modules?.splice(0),
      partials: this.#end && this.query.partialsGiven,
    };
  }

  async #handOver(): Promise<void> {
    this.#flush();
    this.#wakeReader?.();
    if (this.#waitingBytes >= WAITING_BYTES && !this.query.signal.aborted)
      await new Promise<void>((resolve) => (this.#wakeQuery = resolve));
    this.query.signal.throwIfAborted();
  }

  #add(sequence: number, layout: RowLayout, runs: readonly Run[]): void {
    const batch = batchOf(this.query.runtime, layout, runs);
    this.#pieces.push({ sequence, batch });
    for (const buffer of buffersOf([batch])) this.#waitingBytes += buffer.byteLength;
  }

  #flush(): void {
    const { leafCount } = this.query;
    // Pieces stay apart only where another leaf's may have to go between them.
    const bySequence = new Map<number, Run[]>();
    for (const run of this.#rows.runs) {
      const sequence = leafCount > 1 ? run.sequence : 0;
      bySequence.set(sequence, [...(bySequence.get(sequence) ?? []), run]);
    }
    for (const [sequence, runs] of bySequence) this.#add(sequence, this.#rows.layout, runs);
    this.#rows.clear();
    this.#heap.reset();
  }
}
