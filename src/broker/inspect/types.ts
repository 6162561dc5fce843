/** What `db.inspect` asks, and what it is told. */
import type { Span } from '../../core/errors';
import type { Encoding } from '../../segments/stripe';
import type { QueryProfile } from '../profile';

/** A node of the syntax tree. */
export interface SyntaxOutline {
  /** What it is to its parent, such as `where`. */
  readonly role: string;
  /** Absent for a name, and for what only holds nodes together. */
  readonly kind?: string;
  /** Its operator, name or value. */
  readonly detail: string;
  readonly span: Span;
  readonly children: readonly SyntaxOutline[];
}

export interface Rewrite {
  readonly rule: string;
  /** What the rule made of the plan before it: a line for each operator, with its inputs indented below it. */
  readonly plan: string;
}

/** A part of the plan between exchanges, which a leaf runs without hearing from any other. */
export interface Fragment {
  readonly plan: string;
  /** How many leaves have rows for it. */
  readonly leafCount: number;
  /** How its rows travel, and the place of the fragment that takes them. The last fragment gives the result. */
  readonly sends?: { readonly exchange: 'gather' | 'broadcast' | 'hash'; readonly to: number };
}

export interface CompiledModule {
  readonly functions: readonly string[];
  /** The place in the profile's `operators` of the one that it was made for: of a pipeline, the first. */
  readonly operator?: number;
  readonly bytes: Uint8Array;
  /** In WebAssembly's text format. */
  readonly text: string;
}

export interface QueryInspection {
  readonly syntax: SyntaxOutline;
  /** The plan before any rewrite. */
  readonly bound: string;
  /** Those that changed the plan, in order. */
  readonly rewrites: readonly Rewrite[];
  /** Each comes before the one that takes its rows. */
  readonly fragments: readonly Fragment[];
  /** Every different one that a leaf ran. */
  readonly modules: readonly CompiledModule[];
  readonly profile: QueryProfile;
}

export interface SegmentOptions {
  /** The segment's place in its table, from 1, which is the default. */
  readonly number?: number;
  /** The rows to show: by default the first 64, and at most 1,000. */
  readonly offset?: number;
  readonly limit?: number;
  /** A condition, as after WHERE. */
  readonly filter?: string;
}

/** A character for each row that is shown: `1` or `0`. */
type Bitmap = string;

export interface CodeEntry {
  readonly code: number;
  readonly value: string | null;
  /** In the whole segment. This and the bitmap are absent where a column has too many codes for an index. */
  readonly rowCount?: number;
  readonly bitmap?: Bitmap;
}

export interface ColumnInspection {
  readonly name: string;
  readonly type: string;
  readonly encoding: Encoding['kind'];
  readonly byteCount: number;
  /** Of the rows that are shown, as text. */
  readonly values: readonly (string | null)[];
  /** Where the encoding is `dictionary` or `packed`. */
  readonly coding?: {
    /** The bytes of one code. */
    readonly width: number;
    /** It is also the code of NULL. */
    readonly codeCount: number;
    readonly codes: readonly number[];
    /** One for each of those codes, in order. */
    readonly entries: readonly CodeEntry[];
  };
}

/** A filter as the planner spells it. An `and` or an `or` combines the bitmaps of its terms. */
export interface FilterInspection {
  readonly kind: 'and' | 'or' | 'condition';
  readonly text: string;
  readonly bitmap: Bitmap;
  readonly terms: readonly FilterInspection[];
  /** Of a condition that one column's index decides: the codes whose bitmaps are united. */
  readonly lookup?: { readonly column: string; readonly codes: readonly number[] };
}

export interface SegmentInspection {
  /** Of its table. */
  readonly segmentCount: number;
  readonly rowCount: number;
  readonly columns: readonly ColumnInspection[];
  readonly filter?: FilterInspection;
}
