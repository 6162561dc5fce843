import type { Scratchpad } from '../../codegen/scratchpad';
import type { SqlType } from '../../core/types';
import { decodeText, encodeText } from '../../core/utf8';
import type { Batch, Vector } from '../../core/vector';
import type { Work } from '../../core/work';
import { Cells, type Sighting } from './cells';
import { nearMiss, type NearMiss } from './near-miss';
import { readingsOf, type Reading, type ReadingOptions } from './readings';
import type { Dialect } from './rows';
import { splitRows, type SplitFault } from './split';

export interface ScanPlan extends ReadingOptions, Dialect {
  readonly padRows: boolean;
  readonly nullWords: readonly string[];
  readonly columns: readonly {
    readonly given?: SqlType;
    /** Indexes of the readings that no chunk has ruled out, in order. */
    readonly open: readonly number[];
  }[];
}

/** Why a chunk cannot be read. Like all offsets in a scan's result, `at` counts from the start of the chunk. */
export type Fault =
  | { readonly kind: 'encoding' | 'unclosed'; readonly at: number }
  | SplitFault
  | ({ readonly kind: 'value'; readonly column: number } & Sighting);

export interface Finding {
  /** The first open reading that holds for this chunk. Those before it do not. */
  readonly reading: number;
  /** For a doubtful reading, a cell that shows the doubt; for text, one of few that keep it from being `nearly`. */
  readonly example?: Sighting;
  readonly nearly?: NearMiss['nearly'];
}

export interface Scan {
  /** The end of the last whole row. It is short of the chunk's end where that lies inside quotes. */
  readonly end: number;
  readonly emptyRows: number;
  readonly findings: readonly Finding[];
}

const strictDecoder = new TextDecoder('utf-8', { fatal: true });

export function findInvalidUtf8(bytes: Uint8Array): number | undefined {
  try {
    strictDecoder.decode(bytes);
    return undefined;
  } catch {
    const mended = encodeText(decodeText(bytes));
    return bytes.findIndex((byte, at) => byte !== mended[at]);
  }
}

/** Columns take turns at this many rows, so that those rows are fetched from memory once. */
const BLOCK_ROWS = 512;

/** A column's cells, read in the first of its open readings that has held so far. */
class Column {
  #choice = 0;
  /** The furthest row at which a reading failed. */
  #failedAt = 0;

  constructor(
    private readonly cells: Cells,
    private readonly readings: readonly Reading[],
    private readonly open: readonly number[],
  ) {}

  /** Takes in more rows. Where its reading fails, the next starts from the top. Tells whether any is left. */
  advance(from: number, to: number): boolean {
    for (; this.#choice < this.open.length; this.#choice++, from = 0) {
      const { parse } = this.readings[this.open[this.#choice]];
      const reached = parse ? this.cells.parse(parse, from, to) : to;
      if (reached === to) return true;
      this.#failedAt = Math.max(this.#failedAt, reached);
    }
    return false;
  }

  sight(): Sighting {
    return this.cells.sight(this.#failedAt);
  }

  toVector(): Vector {
    return this.cells.toVector(this.readings[this.open[this.#choice]].type);
  }

  finding(): Finding {
    const reading = this.open[this.#choice];
    const { parse, doubt } = this.readings[reading];
    if (doubt && this.cells.count > 0) return { reading, example: this.sight() };
    const isInferredText = !parse && this.readings.length > 1;
    return { reading, ...(isInferredText && nearMiss(this.cells, this.readings)) };
  }
}

/** Reads a chunk that starts where a row does and ends with a line break. The batch lies in `pad`. */
export function* scanChunk(
  pad: Scratchpad,
  bytes: Uint8Array,
  plan: ScanPlan,
): Work<Fault | { scan: Scan; batch: Batch }> {
  const invalid = findInvalidUtf8(bytes);
  if (invalid !== undefined) return { kind: 'encoding', at: invalid };
  yield;
  const rows = splitRows(pad, bytes, plan, plan.columns.length, plan.padRows);
  if ('kind' in rows) return rows;

  const { grid, end, emptyRows } = rows;
  const { rowCount } = grid;
  const nullWords = plan.nullWords.map(encodeText);
  const inferred = readingsOf(undefined, plan);
  const allCells = plan.columns.map((_, i) => new Cells(grid, i));
  const columns = plan.columns.map(({ given, open }, i) => {
    const cells = allCells[i];
    if (nullWords.length > 0) cells.blankOut(nullWords);
    return new Column(cells, given ? readingsOf(given, plan) : inferred, open);
  });
  for (let from = 0; from < rowCount; from += BLOCK_ROWS) {
    yield;
    for (const [i, column] of columns.entries()) {
      if (!column.advance(from, Math.min(rowCount, from + BLOCK_ROWS)))
        return { kind: 'value', column: i, ...column.sight() };
    }
  }
  // Findings first: they try other readings of text, in the place where its vector will lie.
  const findings = columns.map((column) => column.finding());
  const vectors: Vector[] = [];
  for (const column of columns) {
    yield;
    vectors.push(column.toVector());
  }
  return { scan: { end, emptyRows, findings }, batch: { rowCount, vectors } };
}
