import { LochanError } from '../../core/errors';
import type { StructType } from '../../core/types';
import { toUtf8 } from '../../sources/csv/text';
import { columnOf, Misfit } from '../../sources/json/column';
import { findLayout, guessRecordStart, type Layout } from '../../sources/json/layout';
import { parseMessage } from '../../sources/json/message';
import { errorOf } from '../../sources/json/messages';
import type { Fault } from '../../sources/json/records';
import { merge, mixedPaths, NO_SHAPE, shapeOf, type Shape } from '../../sources/json/shape';
import type { ChunkResult, Plan } from '../../sources/json/store';
import type { LeafApi } from '../leaves';
import { chunkCount, spread, type Contents, type Import } from './import';
import { agrees, planOf } from './json-plan';

/** The records that start from `start` up to `end`. */
interface Chunk {
  start: number;
  readonly end: number;
  plan?: Plan;
  result?: ChunkResult;
}

/** Ends an attempt to read a file. */
class Faulty extends Error {
  constructor(readonly fault: Fault) {
    super(fault.kind);
  }
}

/**
 * The leaves scan and store chunks side by side, each on two guesses: that a record starts where it does, and that the
 * types of the records before it are the file's. A chunk that guessed wrong is scanned again, the first at once and the
 * second when all chunks have told their shapes.
 */
class JsonImport {
  readonly #chunks: Chunk[] = [];
  /** Of the chunks whose starts are confirmed. */
  #shape = NO_SHAPE;
  #guess?: Plan;

  constructor(
    private readonly request: Import,
    private readonly layout: Layout,
    private readonly schema?: StructType,
  ) {}

  async run(): Promise<Contents> {
    const { request, layout, schema } = this;
    const { text, start, sample } = layout;
    const sampled = this.#sampleShape();
    this.#guess = schema ? planOf(request, NO_SHAPE, schema) : this.#guessFor(sampled);
    const size = text.size - start;
    const recordBytes = sample?.tokens.length ? (sample.reached - start) / sample.tokens.length : Infinity;
    const count = Math.max(1, chunkCount(size, recordBytes, request.context));
    for (let i = 0; i < count; i++) {
      const [from, end] = [i, i + 1].map((part) => start + Math.floor((size * part) / count));
      this.#chunks.push({ start: from, end });
    }

    let reached = Promise.resolve(start);
    await spread(request.context, this.#chunks, async (chunk, leaf) => {
      await (reached = this.#follow(chunk, leaf, reached, sampled));
    });

    const plan = schema && this.#guess ? this.#guess : planOf(request, this.#shape);
    const stale = this.#chunks.filter(
      ({ result, plan: used }) => result && (!used || result.misfit || !agrees(used, plan)),
    );
    await spread(request.context, stale, async (chunk, leaf) => {
      const result = await this.#scan(chunk, leaf, plan, false);
      const fault = 'kind' in result ? result : result.misfit;
      if (fault) throw new Faulty(fault);
    });
    const segments = this.#chunks.flatMap(({ result }) => result?.segments ?? []);
    return { columns: plan.columns, segments, notes: this.#notes(plan), mixed: mixedPaths(this.#shape, plan.record) };
  }

  /** Gives up what is stored of some chunks. */
  drop(chunks = this.#chunks): void {
    for (const chunk of chunks) {
      if (chunk.result) this.request.context.catalog.discard(chunk.result.segments);
      chunk.result = undefined;
    }
  }

  /**
   * Scans a chunk, and gives where the next one starts. `before` gives that for this one. A chunk that is begun ahead of
   * its turn takes the records of those that it has passed, which leaves them none.
   */
  async #follow(chunk: Chunk, leaf: LeafApi, before: Promise<number>, sampled: Shape): Promise<number> {
    const scanFrom = async (start?: number): Promise<ChunkResult | Fault | undefined> => {
      this.drop([chunk]);
      chunk.start = start ?? -1;
      return start !== undefined && start < chunk.end ? this.#scan(chunk, leaf, this.#guess, !this.schema) : undefined;
    };
    let result =
      chunk === this.#chunks[0] ? undefined : await scanFrom(await guessRecordStart(this.layout, chunk.start));
    const start = await before;
    // Even an empty stretch is scanned at the file's start, where it is an array that is not closed.
    if (chunk === this.#chunks[0] && start === chunk.start)
      result = await this.#scan(chunk, leaf, this.#guess, !this.schema);
    else if (start !== chunk.start) result = await scanFrom(start);
    if (!result) return start;
    if ('kind' in result) throw new Faulty(result);
    if (this.schema && result.misfit) throw new Faulty(result.misfit);
    this.#shape = merge([this.#shape, result.shape]);
    if (!this.schema) this.#guess = this.#guessFor(merge([sampled, this.#shape]));
    return result.reached;
  }

  async #scan(chunk: Chunk, leaf: LeafApi, plan: Plan | undefined, learns: boolean): Promise<ChunkResult | Fault> {
    const { text, framing } = this.layout;
    const rules = { timeZone: this.request.context.session.timeZone, isStrict: Boolean(this.schema) };
    this.drop([chunk]);
    const { start, end } = chunk;
    const result = await leaf.perform('storeJsonChunk', { text, start, end, framing, rules, plan, learns });
    if (!('kind' in result)) Object.assign(chunk, { plan, result });
    return result;
  }

  /** What is wrong with the sample, the first chunk will find too. */
  #sampleShape(): Shape {
    const { sample } = this.layout;
    try {
      return sample && !this.schema ? shapeOf(columnOf(sample.tape, sample.tokens)) : NO_SHAPE;
    } catch (error) {
      if (error instanceof Misfit) return NO_SHAPE;
      throw error;
    }
  }

  /** Some records may give no plan though all do: a column that the options name may be yet to come. */
  #guessFor(shape: Shape): Plan | undefined {
    try {
      return shape.count > 0 ? planOf(this.request, shape) : undefined;
    } catch (error) {
      if (error instanceof LochanError) return undefined;
      throw error;
    }
  }

  #notes({ record, columns }: Plan): string[] {
    if (this.request.into || this.request.options.types) return [];
    return mixedPaths(this.#shape, record).map(
      (path) => `The field "${path || columns[0].name}" is text, because no other type holds all its values exactly.`,
    );
  }
}

export async function importJson(request: Import): Promise<Contents> {
  const { blob, name, options, context } = request;
  const schema = options.schema === undefined ? undefined : parseMessage(options.schema);
  const text = await toUtf8(blob, name, options.encoding ?? 'utf-8', context.signal);
  for (let layout = await findLayout(text); ; layout = await findLayout(text, 'documents')) {
    const isBlank =
      layout.framing === 'documents' && layout.sample?.reached === text.size && !layout.sample.tokens.length;
    if (isBlank && !schema && !request.into) throw new LochanError('bad_file', `${name} is empty or blank.`);
    const attempt = new JsonImport(request, layout, schema);
    try {
      return await attempt.run();
    } catch (error) {
      attempt.drop();
      if (!(error instanceof Faulty)) throw error;
      if (error.fault.kind !== 'more') throw await errorOf(error.fault, name, text);
    }
  }
}
