/** The formats that results are written in. */
import type { Batch } from '../../core/vector';
import { encodeText } from '../../core/utf8';
import { SEGMENT_ROWS } from '../../segments/limits';
import type { WriteOptions } from '../../sources/export/options';
import { csvHeading } from '../../sources/export/text';
import type { Rows, StatementContext } from '../context';
import type { LeafApi } from '../leaves';
import { unawaited } from '../link';
import { cutSegments } from '../writes/writer';

type Writer = (rows: Rows, options: WriteOptions, context: StatementContext) => AsyncGenerator<Uint8Array>;

interface OutputFormat {
  readonly mediaType: string;
  /** The first is the usual one. */
  readonly extensions: readonly string[];
  readonly options: readonly (keyof WriteOptions)[];
  readonly write: Writer;
}

const TEXT_ROWS = 8192;

/**
 * Has the leaves encode runs of rows side by side, and gives the bytes in order. It reads no further ahead than a run for
 * each leaf. No rows make one empty run.
 */
export async function* onLeaves<Encoded>(
  batches: Rows['batches'],
  runRows: number,
  { leaves }: StatementContext,
  encode: (batches: Batch[], leaf: LeafApi) => Promise<Encoded>,
): AsyncGenerator<Encoded> {
  const pending: Promise<Encoded>[] = [];
  let count = 0;
  for await (const cut of cutSegments(batches, runRows)) {
    const bytes = encode(cut.batches, leaves[count++ % leaves.length]);
    // A failure is thrown in its turn.
    unawaited(bytes);
    if (pending.push(bytes) > leaves.length) yield* pending.splice(0, 1);
  }
  yield* count ? pending : [encode([], leaves[0])];
}

const linesOf: Writer = ({ fields, batches }, options, context) =>
  onLeaves(batches, TEXT_ROWS, context, (batches, leaf) =>
    leaf.perform('encodeLines', { fields, batches, options, timeZone: context.session.timeZone }),
  );

function separated(mediaType: string, extensions: readonly string[], delimiter: string): OutputFormat {
  return {
    mediaType,
    extensions,
    options: ['delimiter', 'header', 'nullWord', 'spreadsheet', 'compression'],
    async *write(rows, given, context) {
      const options = { ...given, delimiter: given.delimiter ?? delimiter };
      yield encodeText(csvHeading(rows.fields, options));
      yield* linesOf(rows, options, context);
    },
  };
}

export const outputFormats: Record<NonNullable<WriteOptions['format']>, OutputFormat> = {
  csv: separated('text/csv', ['csv'], ','),
  tsv: separated('text/tab-separated-values', ['tsv', 'tab'], '\t'),
  json: {
    mediaType: 'application/json',
    extensions: ['jsonl', 'json', 'ndjson'],
    options: ['array', 'compression'],
    async *write(rows, options, context) {
      if (!options.array) return yield* linesOf(rows, options, context);
      yield encodeText('[');
      let count = 0;
      for await (const bytes of linesOf(rows, options, context)) yield count++ ? bytes : bytes.subarray(1);
      yield encodeText('\n]\n');
    },
  },
  parquet: {
    mediaType: 'application/vnd.apache.parquet',
    extensions: ['parquet', 'parq', 'pq'],
    options: ['compression', 'rowGroupSize', 'metadata'],
    async *write({ fields, batches }, options, context) {
      const { joinRowGroups } = await import('../../sources/export/parquet');
      const files = onLeaves(batches, options.rowGroupSize ?? SEGMENT_ROWS, context, (batches, leaf) =>
        leaf.perform('encodeRowGroup', { fields, batches, options }),
      );
      yield* joinRowGroups(fields, files, options.metadata ?? {});
    },
  },
  arrow: {
    mediaType: 'application/vnd.apache.arrow.file',
    extensions: ['arrow', 'feather', 'ipc'],
    options: ['metadata'],
    async *write(rows, options) {
      yield* (await import('../../sources/export/arrow')).arrowFile(rows.fields, rows.batches, options.metadata ?? {});
    },
  },
};
