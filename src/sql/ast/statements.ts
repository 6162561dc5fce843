import type { DatasourceAction, DatasourceStatement, EventsClause, Layout } from './datasources';
import type { Expression } from './expressions';
import type { DatasetName, Name, Node, TypeName } from './nodes';
import type { Query, SelectItem, TableExpression } from './queries';
import type { PolicyChange, ReflectionDefinition } from './reflections';

/** An expression with its text, for what the catalog keeps as SQL. `parseExpression` reads the text back. */
export interface StoredExpression {
  readonly expr: Expression;
  readonly sql: string;
}

export interface ColumnDefinition {
  readonly name: Name;
  readonly type: TypeName;
  readonly notNull: boolean;
  readonly default?: StoredExpression;
}

/** A constraint that is written on a column is listed with those of the table. */
export type Constraint =
  (Node<'primaryKey' | 'unique'> & { readonly columns: readonly Name[] }) | (Node<'check'> & StoredExpression);

export interface Creation {
  readonly name: DatasetName;
  readonly orReplace: boolean;
  readonly ifNotExists: boolean;
  readonly temporary: boolean;
  /** For a datasource. */
  readonly layout?: Layout;
  readonly events?: EventsClause;
}

export interface SetClause {
  readonly column: Name;
  readonly value: Expression;
}

export interface ConflictUpdate {
  readonly set: readonly SetClause[];
  readonly where?: Expression;
}

/** `dataset` stands for either. VDS is `view`, and PDS is `table`. */
export type DatasetKind = 'table' | 'view' | 'dataset';

/** `schema` stands for a space or a folder. */
export type CatalogKind = DatasetKind | 'schema';

export type AlterAction =
  | DatasourceAction
  | { readonly kind: 'setRefreshPolicy'; readonly change: PolicyChange }
  | { readonly kind: 'addColumn'; readonly column: ColumnDefinition; readonly ifNotExists: boolean }
  | { readonly kind: 'dropColumn'; readonly column: Name; readonly ifExists: boolean; readonly cascade: boolean }
  | { readonly kind: 'renameColumn'; readonly column: Name; readonly to: Name }
  | { readonly kind: 'setType'; readonly column: Name; readonly type: TypeName; readonly using?: Expression }
  /** Without `default`, it is DROP DEFAULT. */
  | { readonly kind: 'setDefault'; readonly column: Name; readonly default?: StoredExpression }
  | { readonly kind: 'setNotNull'; readonly column: Name; readonly notNull: boolean }
  | {
      readonly kind: 'createReflection';
      readonly name: Name;
      readonly definition: ReflectionDefinition;
      readonly orReplace?: boolean;
    }
  | { readonly kind: 'renameReflection'; readonly name: Name; readonly to: Name }
  | { readonly kind: 'exportReflection'; readonly name: Name; readonly file: string }
  | { readonly kind: 'dropReflection' | 'enableReflection' | 'disableReflection'; readonly name: Name }
  | { readonly kind: 'refreshReflections' | 'refreshMetadata' | 'forgetMetadata' };

interface Modification {
  readonly with?: Query['with'];
  readonly table: DatasetName;
  readonly alias?: Name;
  readonly returning?: readonly SelectItem[];
}

/** A statement's span covers its text without the semicolon. */
export type Statement =
  | Query
  | DatasourceStatement
  /** EXPLAIN PLAN FOR is EXPLAIN. */
  | (Node<'explain'> & { readonly analyze: boolean; readonly statement: Statement })
  | (Node<'createTable'> &
      Creation & { readonly columns: readonly ColumnDefinition[]; readonly constraints: readonly Constraint[] })
  /** `columns` renames the query's first columns. */
  | (Node<'createTableAs'> & Creation & { readonly columns: readonly Name[]; readonly query: Query })
  /** `sql` is the query as it was written. */
  | (Node<'createView'> & Creation & { readonly columns: readonly Name[]; readonly query: Query; readonly sql: string })
  | (Node<'createSchema'> & { readonly name: DatasetName; readonly ifNotExists: boolean })
  | (Node<'drop'> & {
      readonly what: CatalogKind;
      readonly name: DatasetName;
      readonly ifExists: boolean;
      readonly cascade: boolean;
    })
  | (Node<'alter'> & {
      readonly what: DatasetKind;
      readonly name: DatasetName;
      readonly ifExists: boolean;
      readonly action: AlterAction;
    })
  /** MOVE TO has `into`, and names a folder. RENAME TO gives the new name, or the whole new path. */
  | (Node<'move'> & {
      readonly what: CatalogKind;
      readonly name: DatasetName;
      readonly ifExists: boolean;
      readonly to: DatasetName;
      readonly into: boolean;
    })
  /** COMMENT ON and SET TAGS. A column's name ends with its own, after its dataset's. NULL is an empty description. */
  | (Node<'annotate'> & {
      readonly what: CatalogKind | 'column';
      readonly name: DatasetName;
      readonly note: { readonly description: string } | { readonly tags: readonly string[] };
    })
  | (Node<'insert'> &
      Modification & {
        readonly columns?: readonly Name[];
        readonly byName: boolean;
        /** Absent for DEFAULT VALUES. */
        readonly query?: Query;
        /** OR IGNORE and ON CONFLICT DO NOTHING; OR REPLACE; ON CONFLICT DO UPDATE. */
        readonly onConflict?: 'ignore' | 'replace' | ConflictUpdate;
        /** The columns after ON CONFLICT. */
        readonly conflictKey?: readonly Name[];
      })
  | (Node<'update'> &
      Modification & {
        readonly set: readonly SetClause[];
        readonly from?: TableExpression;
        readonly where?: Expression;
      })
  /** `COPY t (a) TO 'target'` has the query `SELECT a FROM t`. */
  | (Node<'copy'> & {
      readonly query: Query;
      readonly target: Name;
      readonly options: readonly { readonly name: Name; readonly value: Expression }[];
    })
  /** Also TRUNCATE. */
  | (Node<'delete'> & Modification & { readonly using?: TableExpression; readonly where?: Expression })
  /** `DESCRIBE t` has the `table` as well as the query `FROM t`. */
  | (Node<'describe' | 'summarize'> & { readonly query: Query; readonly table?: DatasetName })
  | (Node<'show'> & { readonly what: 'tables' | 'all tables' | 'views' | 'schemas'; readonly within?: DatasetName })
  /** A bare word is a string. Without a value, it is RESET. `SET TIME ZONE` has the name `TimeZone`. */
  | (Node<'set'> & { readonly name: Name; readonly value?: Expression })
  /** Without a change, it is REFRESH REFLECTIONS. */
  | (Node<'source'> & {
      readonly action: 'refresh metadata' | 'refresh status' | 'forget metadata' | 'drop' | 'show files';
      readonly name: DatasetName;
      readonly ifExists?: boolean;
      readonly cascade?: boolean;
    })
  | (Node<'createStream'> & {
      readonly name: Name;
      readonly orReplace: boolean;
      readonly ifNotExists: boolean;
      readonly table: DatasetName;
      readonly connector: 'websocket' | 'sse' | 'poll' | 'generator';
      readonly url?: Name;
      readonly options: readonly { readonly name: Name; readonly value: Expression }[];
    })
  | (Node<'controlStream'> & {
      readonly name: Name;
      readonly ifExists: boolean;
      readonly action: 'pause' | 'resume' | 'drop';
    })
  | (Node<'sourceRefresh'> & { readonly name: Name; readonly change?: PolicyChange })
  /** Without a dataset or a query, from the job history. */
  | (Node<'suggestReflections'> & { readonly name?: DatasetName; readonly query?: Query })
  | Node<'optimizeReflections'>;

export type StatementOf<Kind extends Statement['kind']> = Statement & { readonly kind: Kind };
