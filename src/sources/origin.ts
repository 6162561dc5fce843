/** Where a dataset's rows come from, as the catalog keeps it. */
import type { Field } from '../core/types';
import type { FieldId, Segment } from '../segments/segment';
import type { Host } from './host-options';
import type { ReadOptions } from './options';

export interface Origin {
  /** May hold secrets: show it only through `describeUrl`. */
  readonly url: string;
  readonly options: ReadOptions;
  /** The read signature of the version that the dataset describes. */
  readonly signature: string;
  /** When the host confirmed that version, in milliseconds since 1970. Later checks are not stored. */
  readonly checkedAt: number;
  readonly host?: Host;
  /** The id of the source that it was found in, whose host it shares. */
  readonly source?: string;
  /** A fingerprint of what `addUrl` was asked for, keys apart. */
  readonly request?: string;
  /** For a dataset of many files. `url` is then the first of its locations. */
  readonly set?: FileSet;
  /** The latest last. */
  readonly changes?: readonly SchemaChange[];
}

export interface FileSet {
  /** URLs, folders and globs, as the user gave them. */
  readonly locations: readonly string[];
  readonly files: readonly SetFile[];
  readonly columns: readonly SetColumn[];
  readonly nextField: FieldId;
}

/** What is known of a file before it is opened. */
export interface ListedFile {
  readonly url: string;
  /** Without escapes. Its `key=value` folders are columns. */
  readonly path: string;
  readonly size?: number;
  /** From a listing: it changes when the file does. */
  readonly tag?: string;
}

export interface SetFile extends ListedFile {
  /** New for every version of the file. */
  readonly id: string;
  readonly opened?: OpenedFile;
}

/** A file as a table by itself, with fields of its own. */
export interface OpenedFile {
  readonly signature: string;
  readonly stored: boolean;
  readonly columns: readonly (Field & { readonly field: FieldId })[];
  readonly segments: readonly Segment[];
}

/** A field keeps its type, so a column that is widened gets a new field. */
export interface SetColumn extends Field {
  readonly field: FieldId;
  /** `empty`: no file has had a value in it, so its type says nothing yet. `path`: its values come from the paths. */
  readonly role: 'data' | 'empty' | 'path';
}

export interface SchemaChange {
  readonly at: number;
  readonly change: 'added' | 'missing' | 'widened' | 'retyped';
  readonly column: string;
  readonly from?: string;
  readonly to?: string;
  /** The file that showed it, without secrets. */
  readonly file: string;
}

/** A name in a folder of a source. */
export interface SourceEntry {
  readonly name: string;
  readonly isFolder: boolean;
  readonly size?: number;
}
