import type { Grain, MeasureKind } from '../core/reflection-fields';
import type { Value } from '../core/values';
import type { Table } from './table';

export interface Dimension {
  readonly column: string;
  readonly grain?: Grain;
}

export interface Measure {
  readonly column: string;
  readonly kinds: readonly MeasureKind[];
}

/** What a reflection keeps of its dataset, and how it arranges the rows. Columns go by the dataset's names. */
export interface ReflectionLayout {
  readonly type: 'raw' | 'aggregate';
  readonly display: readonly string[];
  readonly dimensions: readonly Dimension[];
  readonly measures: readonly Measure[];
  readonly distributeBy: readonly string[];
  readonly partitionBy: readonly Dimension[];
  /** Built a stripe of its table at a time, which is quicker and gives each partition more segments. */
  readonly striped?: boolean;
  readonly sortBy: readonly string[];
  /** Only in an automatic one: the names above that are SQL expressions, and not columns. */
  readonly computed?: readonly string[];
  /** Only in an automatic one: the SQL that follows its dataset in a FROM clause. */
  readonly joins?: string;
}

/** A table or view as it was when a materialization read it. */
export interface DatasetVersion {
  readonly id: string;
  readonly version: string;
  /** Set for a file that a view names by its URL, which is not in the catalog. */
  readonly url?: string;
}

/** What a build found out about one join. It holds only for the versions that the build read. */
export interface JoinProof {
  /** The spelling of the joins and filters that it was made for. Sources go by their place in that. */
  readonly shape: string;
  /** Without a fault, each row of the join of `path` has exactly one match in `source`, or at most one in a left join. */
  readonly source: number;
  readonly path: readonly number[];
  /** What the tables of `path` and then of `source` were called, for people. */
  readonly tables?: readonly string[];
  readonly fault?: 'repeats' | 'unmatched';
}

/** A dataset that someone else built, and that holds a reflection's rows. */
export interface ExternalTarget {
  /** Its name or address, for people. */
  readonly target: string;
  readonly datasetId?: string;
  readonly url?: string;
  /** For a target without fingerprints: the versions of both sides when the user registered it. */
  readonly vouched?: { readonly inputs: readonly DatasetVersion[]; readonly targets: readonly DatasetVersion[] };
}

/** The stored rows of a reflection. */
export interface Materialization {
  readonly table: Table;
  /** Every table and view that the build read. */
  readonly inputs: readonly DatasetVersion[];
  /** Whether rows that are appended to its table can be combined with it. */
  readonly takesAppends: boolean;
  readonly proofs?: readonly JoinProof[];
  /** Milliseconds since 1970. */
  readonly builtAt: number;
  readonly buildMillis: number;
  /** When a refresh last found nothing changed, if one has. Periods and expiry count from this. */
  readonly confirmedAt?: number;
  /** Its rows were found damaged in the store, and are gone. */
  readonly damaged?: boolean;
  /** The ids of the reflections that the build read in place of their datasets. */
  readonly builtFrom?: readonly string[];
  /** Where it takes appends from files: the row groups that it has read, and how their columns were read. */
  readonly files?: { readonly segmentIds: readonly string[]; readonly columns: string; readonly inOrder: boolean };
  /** Where it is refreshed by an increasing column: that column's greatest value, and the rows that there were. */
  readonly watermark?: {
    readonly column: string;
    readonly type: string;
    readonly value: Value;
    readonly rowCount: number;
  };
}

/** One build of a reflection. */
export interface Refresh {
  /** That of the materialization's table. */
  readonly id: string;
  readonly jobId: string;
  readonly state: 'DONE' | 'FAILED';
  readonly message?: string;
  /** A full build starts a series, and incremental ones go on with it. */
  readonly seriesId: string;
  readonly ordinal: number;
  /** Milliseconds since 1970. */
  readonly startedAt: number;
  readonly endedAt: number;
  readonly inputRows: number;
  readonly inputBytes: number;
  readonly outputRows: number;
  readonly outputBytes: number;
  /** The commit that stored it, and the bytes of the one before that this left unlisted. */
  readonly replaced?: { readonly commit: number; readonly bytes: number };
}

/** The refreshes that failed since the last one that did not. */
export interface Failures {
  readonly count: number;
  readonly message: string;
  /** Milliseconds since 1970. */
  readonly at: number;
  /** `passing` may be gone at the next try. The others last until the data or the definition changes. */
  readonly cause: 'passing' | 'data' | 'definition';
  readonly inputs: readonly DatasetVersion[];
}

export interface Reflection {
  readonly id: string;
  /** Unique on its dataset, without regard to case. */
  readonly name: string;
  readonly datasetId: string;
  readonly layout: ReflectionLayout;
  /** The zone that it is built in. Where its values depend on the zone, it serves only sessions in that one. */
  readonly timeZone: string;
  readonly enabled: boolean;
  /** Milliseconds since 1970. */
  readonly createdAt: number;
  readonly updatedAt: number;
  readonly materialization?: Materialization;
  /** Set in place of a materialization. Such a reflection is never built. */
  readonly external?: ExternalTarget;
  readonly failures?: Failures;
  /** The latest few, oldest first. */
  readonly refreshes?: readonly Refresh[];
  /** Set where Lochan made it from the job history, and may drop it. Times are in milliseconds since 1970. */
  readonly automatic?: { readonly reason: string; readonly savedMillis: number; readonly usedAt: number };
}

/** Whether it has a proven join, which queries may leave out. */
export const isStarflake = ({ materialization }: Reflection): boolean =>
  !!materialization?.proofs?.some(({ fault }) => !fault);
