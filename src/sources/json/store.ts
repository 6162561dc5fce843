import { NULL_TOKEN } from '../../core/json/tape';
import type { Batch } from '../../core/vector';
import { nextTask } from '../../core/work';
import type { Segment, StripeRequest } from '../../segments/segment';
import { storeSegment } from '../../store/segments';
import type { ChunkStore } from '../../store/store';
import type { ByteRange } from '../bytes';
import { columnOf, Misfit, type Column } from './column';
import { readRecords, type Fault, type Framing } from './records';
import { NO_SHAPE, shapeOf, type Shape } from './shape';
import { vectorFrom, type Rules, type Target } from './vectors';

/** How records become rows. */
export interface Plan {
  readonly record: Target;
  /** Each of the record's fields is a column. Otherwise the record is the only one. */
  readonly isSpread: boolean;
  readonly columns: readonly (StripeRequest & { readonly name: string })[];
  readonly segmentRows: number;
}

interface ChunkTask extends ByteRange {
  readonly text: Blob;
  readonly framing: Framing;
  readonly rules: Rules;
  readonly learns: boolean;
  /** Absent where nothing is known of the records yet. */
  readonly plan?: Plan;
}

export interface ChunkResult {
  readonly reached: number;
  readonly shape: Shape;
  /** None without a plan, and not all with a misfit. */
  readonly segments: readonly Segment[];
  /** A value that the plan has no place for. */
  readonly misfit?: Fault;
}

function batchOf(records: Column, { record, isSpread }: Plan, rules: Rules): Batch {
  const vector = vectorFrom(records, record, '', rules);
  return { rowCount: vector.length, vectors: isSpread && vector.layout === 'struct' ? vector.children : [vector] };
}

const faultOf = (error: unknown, start: number): Fault => {
  if (error instanceof Misfit) return { kind: 'misfit', at: start + error.at, problem: error.message };
  throw error;
};

/** Scans a chunk of a JSON file, learns its shape, and stores it if the plan fits. The file's plan may yet change. */
export async function storeChunk(
  task: ChunkTask,
  { store, signal }: { readonly store: ChunkStore; readonly signal: AbortSignal },
): Promise<ChunkResult | Fault> {
  const { plan, rules, start } = task;
  const letOthersIn = async (): Promise<void> => (await nextTask(), signal.throwIfAborted());
  const found = await readRecords(task.text, task, task.framing);
  await letOthersIn();
  if ('kind' in found) return found;
  const { tape, tokens, reached } = found;
  const records = columnOf(tape, tokens);
  let shape = NO_SHAPE;
  try {
    if (task.learns) shape = shapeOf(records);
  } catch (error) {
    return faultOf(error, start);
  }
  if (!plan) return { reached, shape, segments: [] };

  const segments: Segment[] = [];
  try {
    const blank = rules.isStrict ? tokens.find((token) => tape.words[token] === NULL_TOKEN) : undefined;
    if (blank !== undefined) throw new Misfit(tape.words[blank + 1], 'the record is null, which is not an object');
    const count = Math.ceil(tokens.length / plan.segmentRows);
    for (let i = 0; i < count; i++) {
      const [from, to] = [i, i + 1].map((part) => Math.floor((part * tokens.length) / count));
      await letOthersIn();
      const batch = batchOf(count === 1 ? records : columnOf(tape, tokens.slice(from, to)), plan, rules);
      await letOthersIn();
      segments.push(await storeSegment(store, plan.columns, [batch], signal));
    }
  } catch (error) {
    return { reached, shape, segments, misfit: faultOf(error, start) };
  }
  return { reached, shape, segments };
}
