export interface WriteOptions {
  /** `'json'` is JSON Lines, and `'arrow'` an IPC file. By default the name's extension tells, or else it is CSV. */
  readonly format?: 'parquet' | 'csv' | 'tsv' | 'json' | 'arrow';
  /** For Parquet any of these, by default `'snappy'`. For text `'gzip'`, which a name that ends in `.gz` implies. */
  readonly compression?: 'none' | 'snappy' | 'gzip' | 'zstd' | 'brotli' | 'lz4_raw';
  /** For CSV: one character. */
  readonly delimiter?: string;
  /** For CSV: whether the first line has the names. By default it does. */
  readonly header?: boolean;
  /** For CSV: how NULL is written. By default it is an empty cell. */
  readonly nullWord?: string;
  /** For CSV: starts with a byte order mark, and puts an apostrophe before text that would be taken for a formula. */
  readonly spreadsheet?: boolean;
  /** For JSON: one array, instead of a line for each row. */
  readonly array?: boolean;
  /** For Parquet. */
  readonly rowGroupSize?: number;
  /** For Parquet and Arrow: pairs for the file's metadata. */
  readonly metadata?: Readonly<Record<string, string>>;
}

export interface FileHeading {
  readonly name: string;
  /** The media type. */
  readonly type: string;
}

/** A file goes to the page as its heading, its bytes, and null. */
export type FilePiece = FileHeading | Uint8Array | null;
