import { LochanError } from '../../core/errors';
import { isNested } from '../../core/nested';
import { VARCHAR } from '../../core/types';
import { Inference } from '../../sources/csv/inference';
import { cutChunks, findLayout, LONGEST_ROW_BYTES } from '../../sources/csv/layout';
import { doubtsOf, errorOf } from '../../sources/csv/messages';
import type { Reading } from '../../sources/csv/readings';
import type { Fault } from '../../sources/csv/scan';
import type { ChunkResult } from '../../sources/csv/store';
import { toUtf8 } from '../../sources/csv/text';
import type { StatementContext } from '../context';
import { chunkCount, destinationsOf, spread, type Contents, type Import } from './import';

interface Chunk {
  start: number;
  readonly end: number;
  result?: ChunkResult;
}

/**
 * The leaves scan and store chunks side by side, each on two guesses: that a row starts where it does, and that the
 * types that fit it fit the file. The results are checked in order, and a chunk that guessed wrong is scanned again.
 */
class Scans {
  /** The chunks before this one start where rows do, and the inference has learnt from them. */
  #checked = 0;

  constructor(
    readonly chunks: Chunk[],
    private readonly inference: Inference,
    private readonly context: StatementContext,
  ) {}

  /** Checks the results that have come, as far as they follow on. Gives the first fault of the file, if that is one. */
  check(): Fault | undefined {
    for (; this.#checked < this.chunks.length; this.#checked++) {
      const { start, end, result } = this.chunks[this.#checked];
      if (!result) return undefined;
      if ('kind' in result) return { ...result, at: start + result.at };
      const reached = start + result.end;
      const next = this.#nextAfter(reached, end);
      if (reached < end && (!next || end - reached > LONGEST_ROW_BYTES)) return { kind: 'unclosed', at: reached };
      this.inference.learn(result.findings);
      if (next && next.start !== reached) {
        this.#drop(next);
        next.start = reached;
      }
    }
    return undefined;
  }

  /** The chunks that are yet to be scanned, or scanned again. */
  pending(): Chunk[] {
    if (this.#checked === this.chunks.length) {
      const stale = (): Chunk[] =>
        this.chunks.filter(
          ({ result }) => result && 'segment' in result && !this.inference.agreesWith(result.findings),
        );
      if (stale().length === 0) this.inference.settle();
      for (const chunk of stale()) this.#drop(chunk);
      this.#checked = 0;
    }
    return this.chunks.filter(({ result }) => !result);
  }

  accept(chunk: Chunk, start: number, result: ChunkResult): void {
    chunk.result = result;
    if (chunk.start !== start || !this.chunks.includes(chunk)) this.#drop(chunk);
  }

  /** The chunk that takes over a row that is still open. It is made twice as long as that row, so that few scans find its end. */
  #nextAfter(reached: number, end: number): Chunk | undefined {
    const [{ chunks }, place] = [this, this.#checked + 1];
    const wanted = reached + Math.min(2 * (end - reached), LONGEST_ROW_BYTES + 1);
    while (place + 1 < chunks.length && chunks[place].end < wanted) this.#drop(chunks.splice(place, 1)[0]);
    return chunks[place];
  }

  #drop(chunk: Chunk): void {
    const { result } = chunk;
    if (result && 'segment' in result && result.segment) this.context.catalog.discard([result.segment]);
    chunk.result = undefined;
  }
}

/** The convention that the columns show, unless they show both. */
function onlyShown<const T>(readings: readonly Reading[], conventions: readonly T[]): T | undefined {
  const shown = conventions.filter((convention) => readings.some(({ shows }) => shows === convention));
  return shown.length === 1 ? shown[0] : undefined;
}

/** `delimiter` is the one that the format suggests. */
export async function importCsv(request: Import, delimiter: string): Promise<Contents> {
  const { blob, name, options, context } = request;
  const utf8 = await toUtf8(blob, name, options.encoding ?? 'utf-8', context.signal);
  const layout = await findLayout(utf8, name, options, delimiter);
  const destinations = destinationsOf(request, layout.names, layout.hasHeader);
  const fields = destinations.map(({ field }) => field);
  // A nested value is read as text, and then cast.
  const givenTypes = destinations.map(
    ({ type = options.allText ? VARCHAR : undefined, isInferred }) =>
      type && (isNested(type) ? VARCHAR : { ...type, isInferred }),
  );
  const { decimal, dateOrder, padRows = false, nullWords = [] } = options;
  const style = { ...layout.dialect, decimal, dateOrder, padRows, nullWords, timeZone: context.session.timeZone };
  const inference = new Inference(givenTypes, style);
  const scans = new Scans(
    await cutChunks(layout, chunkCount(layout.text.size - layout.start, layout.rowBytes, context)),
    inference,
    context,
  );

  for (let pending = scans.pending(); pending.length > 0; pending = scans.pending()) {
    await spread(context, pending, async (chunk, leaf) => {
      const { start, end } = chunk;
      const task = { text: layout.text.slice(start, end), plan: { ...style, columns: inference.columns }, fields };
      scans.accept(chunk, start, await leaf.perform('storeCsvChunk', task));
      const fault = scans.check();
      if (fault) throw await errorOf(fault, name, layout, givenTypes);
    });
  }

  const { readings } = inference;
  const scanned = scans.chunks.flatMap(({ start, result }) =>
    result && 'end' in result ? [{ ...result, start }] : [],
  );
  const notes = [...layout.notes];
  for (const { column, reason } of await doubtsOf(layout, readings, scanned)) {
    const subject = `The column "${layout.names[column]}"`;
    if (givenTypes[column]) throw new LochanError('conversion', `${subject} of ${name} is ambiguous: ${reason}`);
    notes.push(`${subject} stays text, because ${reason}`);
  }
  const emptyRows = scanned.reduce((count, scan) => count + scan.emptyRows, 0);
  if (emptyRows > 0)
    notes.push(`${emptyRows === 1 ? '1 row was' : `${emptyRows} rows were`} left out as all cells are empty.`);
  return {
    columns: layout.names.map((name, i) => ({ name, field: fields[i], type: readings[i].type })),
    segments: scanned.flatMap(({ segment }) => segment ?? []),
    notes,
    settled: {
      delimiter: String.fromCharCode(layout.dialect.delimiter),
      header: layout.hasHeader,
      skipRows: layout.firstLine - 1,
      decimal: onlyShown(readings, ['.', ',']),
      dateOrder: onlyShown(readings, ['dmy', 'mdy']),
    },
  };
}
