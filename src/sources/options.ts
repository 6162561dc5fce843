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
  /** Names for the first columns, in place of the file's. */
  readonly names?: readonly string[];
  /** Every column that `types` does not name is text. */
  readonly allText?: boolean;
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
  readonly format?: 'parquet' | 'csv' | 'tsv' | 'json' | 'arrow' | 'xlsx';
  /** For a workbook: the sheet's name. The default is the first that is neither hidden nor empty. */
  readonly sheet?: string;
  /** For JSON: the fields to keep, in order. One that no record has needs a type, and is NULL. */
  readonly columns?: readonly string[];
  /** For JSON: the records' fields, as `message M { required int64 id; repeated string tags; }`. */
  readonly schema?: string;
  /** Whether folders named `key=value` are columns. The default is true for many files, and false for one. */
  readonly hivePartitioning?: boolean;
  /** Adds the column `filename`, which has each row's file. */
  readonly filename?: boolean;
}

export interface SourceOptions extends ReadOptions {
  /** Takes the place of the dataset of that name, if there is one. */
  readonly replace?: boolean;
  /** Adds the rows to the table of that name, if there is one. */
  readonly append?: boolean;
  /** Reuses none of the options and types of the dataset that the file replaces, and none of the options of one that it joins. */
  readonly fresh?: boolean;
  /** Appends a file although the table has its rows already. */
  readonly again?: boolean;
  /** Appends a file whose columns differ: new ones join the table, and what is missing is NULL. */
  readonly mergeColumns?: boolean;
  /** Reads a local Parquet file where it lies, without a copy, for as long as the workspace stays open. */
  readonly inPlace?: boolean;
}

export interface Added {
  readonly rowCount: number;
  /** What the reader decided or left as text, why, and which option changes that. */
  readonly notes: readonly string[];
}
