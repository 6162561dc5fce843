import type { ReadOptions } from '../sources/options';

export interface ImportedFile {
  readonly name: string;
  readonly digest: string;
  /** In milliseconds since 1970. */
  readonly addedAt: number;
  /** The commit that added its rows. */
  readonly commit: number;
}

/** What a table remembers of the files that it was made from, for the next one. */
export interface Imports {
  /** Those that were given, and the date order and decimal mark that the files showed. */
  readonly options: ReadOptions;
  /** The table's types come from a file's cells, apart from those in `options.types`. */
  readonly isInferred: boolean;
  /** The latest ones, oldest first. */
  readonly files: readonly ImportedFile[];
  /** For a table that was imported without its rows: the names of its files that have not been added again. */
  readonly awaited?: readonly string[];
}
