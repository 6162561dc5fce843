/** How to read a CSV file. Whatever is left out is worked out from the file, the encoding apart. */
export interface CsvOptions {
  /** One ASCII character. */
  readonly delimiter?: string;
  /** One ASCII character, or `''` where cells are never quoted. The default is `"`. */
  readonly quote?: string;
  /** Whether the table's first row holds the column names. */
  readonly header?: boolean;
  /** A label that `TextDecoder` knows. The default is UTF-8. */
  readonly encoding?: string;
  /** SQL types by column name, such as `{ zip: 'VARCHAR', price: 'DECIMAL(10,2)' }`. */
  readonly types?: Readonly<Record<string, string>>;
  /** Lines above the table. */
  readonly skipRows?: number;
  /** Lines below the table, not counting blank ones. */
  readonly footerRows?: number;
  /** Whether a row may have too few cells. The missing ones are NULL. */
  readonly padRows?: boolean;
  /** Cells that stand for NULL, besides empty ones. */
  readonly nullWords?: readonly string[];
  /** The decimal mark. The other of the two may separate thousands. */
  readonly decimal?: '.' | ',';
  /** Whether 01/02/2024 is in February (`'dmy'`) or in January (`'mdy'`). */
  readonly dateOrder?: 'dmy' | 'mdy';
}

export interface ReadOptions extends CsvOptions {
  /** By default the format comes from the content and the name. */
  readonly format?: 'parquet' | 'csv' | 'tsv' | 'json';
  /** For JSON: the records' fields, as `message M { required int64 id; repeated string tags; }`. */
  readonly schema?: string;
}

export interface SourceOptions extends ReadOptions {
  /** Takes the place of the dataset of that name, if there is one. */
  readonly replace?: boolean;
  /** Adds the rows to the table of that name, if there is one. */
  readonly append?: boolean;
  /** Reads a local Parquet file where it lies, without a copy, for as long as the workspace stays open. */
  readonly inPlace?: boolean;
}

export interface Added {
  readonly rowCount: number;
  /** What the reader decided or left as text, why, and which option changes that. */
  readonly notes: readonly string[];
}

/** Where a dataset's rows come from, as the catalog keeps it. */
export interface Origin {
  /** May hold secrets: show it only through `describeUrl`. */
  readonly url: string;
  readonly options: ReadOptions;
  /** The read signature of the version that the dataset describes. */
  readonly signature: string;
  /** When the host confirmed that version, in milliseconds since 1970. Later checks are not stored. */
  readonly checkedAt: number;
}
