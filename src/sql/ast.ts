/** The syntax tree. Names keep their case, except those of functions and types, which are in lower case. */
import type { Span } from '../core/errors';
import type { Grain, MeasureKind } from '../core/reflection-fields';
import type { DatasourceAction, DatasourceStatement, EventsClause, Layout } from './datasource-ast';

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export interface Name {
  readonly text: string;
  readonly span: Span;
}

/** `space.folder.name`, without quotes. */
export interface DatasetName {
  readonly path: readonly string[];
  readonly span: Span;
}

/** Names of several words are joined by single spaces: `timestamp with time zone`. */
export interface TypeName {
  readonly name: string;
  readonly modifiers: readonly number[];
  /** The element of a `list`, the fields of a `struct`, or the key and the value of a `map`. Only fields have names. */
  readonly parts?: readonly { readonly name: string; readonly type: TypeName }[];
  readonly span: Span;
}

// Expressions

export type ComparisonOperator = '=' | '<>' | '<' | '<=' | '>' | '>=';

/** `^@` tests for a prefix. */
export type BinaryOperator =
  | ComparisonOperator
  | ('is distinct from' | 'is not distinct from' | 'at time zone')
  | ('+' | '-' | '*' | '/' | '//' | '%' | '^' | '**' | '||' | '&' | '|' | '<<' | '>>' | '^@' | '->' | '->>');

export interface Ordering {
  readonly expr: Expression;
  readonly direction?: 'asc' | 'desc';
  readonly nulls?: 'first' | 'last';
}

export type WindowBound =
  | { readonly kind: 'unbounded preceding' | 'current row' | 'unbounded following' }
  | { readonly kind: 'preceding' | 'following'; readonly offset: Expression };

export interface WindowFrame {
  readonly unit: 'rows' | 'range' | 'groups';
  readonly start: WindowBound;
  readonly end: WindowBound;
  readonly exclude?: 'current row' | 'group' | 'ties';
}

export interface WindowSpecification {
  /** A named window that this one extends. */
  readonly base?: Name;
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly Ordering[];
  readonly frame?: WindowFrame;
}

/** `count(*)` has no arguments. Special forms such as EXTRACT and TRIM are ordinary calls. */
export interface Call extends Node<'call'> {
  readonly name: string;
  readonly args: readonly Expression[];
  /** It had a schema, or was a special form. DuckDB shows that in the name of an output column. */
  readonly qualified?: boolean;
  /** The arguments that were written `name := value`, and the fields of `{name: value}`. */
  readonly named?: readonly { readonly name: Name; readonly value: Expression }[];
  /** Dremel's WITHIN: the aggregate is taken for each record, or for each instance of a repeated group. */
  readonly within?: 'record' | ColumnName;
  readonly distinct?: boolean;
  readonly orderBy?: readonly Ordering[];
  /** The ordering was written as WITHIN GROUP, so it is also what is aggregated. */
  readonly withinGroup?: boolean;
  readonly filter?: Expression;
  readonly ignoreNulls?: boolean;
  readonly over?: WindowSpecification;
}

export interface Star extends Node<'star'> {
  /** The path before `.*`. */
  readonly table?: readonly string[];
  readonly exclude?: readonly ColumnName[];
  readonly replace?: readonly { readonly expr: Expression; readonly name: Name }[];
  readonly rename?: readonly { readonly column: ColumnName; readonly name: Name }[];
}

export type ColumnName = Node<'column'> & { readonly path: readonly string[] };

export type Expression =
  | Node<'null'>
  | (Node<'boolean'> & { readonly value: boolean })
  /** Decimal digits, with any sign, point and exponent. */
  | (Node<'number'> & { readonly text: string })
  | (Node<'string'> & { readonly value: string })
  /** `?` and `$1` are named by their position, from 1. */
  | (Node<'parameter'> & { readonly name: string })
  /** DEFAULT, in the VALUES of an INSERT or the SET of an UPDATE. */
  | Node<'default'>
  | ColumnName
  /** `#1` is the first column of the FROM clause. */
  | (Node<'position'> & { readonly position: number })
  | Star
  /** COLUMNS of a star, a regular expression or a list of names: repeats the expression around it for each. */
  | (Node<'columns'> & { readonly selector: Expression })
  /** `*COLUMNS(…)`, which gives a call one argument for each column. */
  | (Node<'unpack'> & { readonly selector: Expression })
  | Call
  | (Node<'unary'> & { readonly op: '-' | '+' | '~' | '@' | 'not'; readonly operand: Expression })
  | (Node<'binary'> & { readonly op: BinaryOperator; readonly left: Expression; readonly right: Expression })
  | (Node<'junction'> & { readonly op: 'and' | 'or'; readonly terms: readonly Expression[] })
  | (Node<'is'> & { readonly operand: Expression; readonly value: boolean | null; readonly negated: boolean })
  | (Node<'match'> & {
      readonly op: 'like' | 'ilike' | 'similar to' | 'glob';
      readonly operand: Expression;
      readonly pattern: Expression;
      readonly escape?: Expression;
      readonly negated: boolean;
    })
  | (Node<'between'> & {
      readonly operand: Expression;
      readonly low: Expression;
      readonly high: Expression;
      readonly negated: boolean;
    })
  | (Node<'in'> & { readonly operand: Expression; readonly items: readonly Expression[]; readonly negated: boolean })
  /** `x IN (query)` is `x = ANY (query)`, and NOT IN is `<> ALL`. */
  | (Node<'quantified'> & {
      readonly op: ComparisonOperator;
      readonly quantifier: 'any' | 'all';
      readonly operand: Expression;
      readonly query: Query;
    })
  | (Node<'exists'> & { readonly query: Query })
  /** `x = ANY (list)`. */
  | (Node<'quantifiedList'> & {
      readonly op: ComparisonOperator;
      readonly quantifier: 'any' | 'all';
      readonly operand: Expression;
      readonly list: Expression;
    })
  /** With `asList`, it is ARRAY(query). */
  | (Node<'subquery'> & { readonly query: Query; readonly asList?: boolean })
  /** `lambda x: x + 1`, or with `arrow`, `x -> x + 1`. */
  | (Node<'lambda'> & { readonly parameters: readonly Name[]; readonly body: Expression; readonly arrow?: boolean })
  /** `(value).name`. After a name, a field is part of the path. */
  | (Node<'field'> & { readonly operand: Expression; readonly name: string })
  | (Node<'case'> & {
      readonly operand?: Expression;
      readonly branches: readonly { readonly when: Expression; readonly then: Expression }[];
      readonly otherwise?: Expression;
    })
  /** Also a typed literal, such as `DATE '2024-01-01'`. */
  | (Node<'cast'> & { readonly operand: Expression; readonly type: TypeName; readonly orNull: boolean })
  /** `INTERVAL 3 DAY`. The unit is singular and in lower case. */
  | (Node<'interval'> & { readonly amount: Expression; readonly unit: string })
  | (Node<'row'> & { readonly items: readonly Expression[] })
  | (Node<'list'> & { readonly items: readonly Expression[] })
  /** `text[2]`, or with `slice`, `text[2:4]`, where either end may be left out. */
  | (Node<'subscript'> & {
      readonly operand: Expression;
      readonly slice: boolean;
      readonly from?: Expression;
      readonly to?: Expression;
      readonly step?: Expression;
    });

export type ExpressionOf<Kind extends Expression['kind']> = Extract<Expression, { kind: Kind }>;

// Queries

export interface SelectItem {
  readonly expr: Expression;
  readonly alias?: Name;
}

export interface TableAlias {
  readonly name: Name;
  readonly columns: readonly Name[];
}

export interface Sample {
  readonly size: number;
  readonly unit: 'percent' | 'rows';
  readonly seed?: number;
}

interface Aliased {
  readonly alias?: TableAlias;
  readonly sample?: Sample;
}

export interface Join extends Node<'join'> {
  /** A comma is a `cross` join. */
  readonly type: 'inner' | 'left' | 'right' | 'full' | 'cross' | 'semi' | 'anti';
  readonly mode?: 'natural' | 'asof' | 'positional';
  readonly left: TableExpression;
  readonly right: TableExpression;
  readonly on?: Expression;
  readonly using?: readonly Name[];
}

/** What a PIVOT turns into columns. Without `values`, they are the distinct ones of `query`, or else of the source. */
export interface PivotKey {
  readonly expr: Expression;
  readonly values?: readonly SelectItem[];
  readonly query?: Query;
}

export interface Pivot extends Node<'pivot'>, Aliased {
  readonly source: TableExpression;
  readonly keys: readonly PivotKey[];
  readonly aggregates: readonly SelectItem[];
  readonly groupBy?: readonly Name[];
}

export interface Unpivot extends Node<'unpivot'>, Aliased {
  readonly source: TableExpression;
  /** Each gives a row. It is a row value where there are several value columns. */
  readonly items: readonly SelectItem[];
  readonly nameColumn: Name;
  readonly valueColumns: readonly Name[];
  readonly includeNulls: boolean;
}

export type TableExpression =
  | (Node<'table'> & Aliased & { readonly name: DatasetName })
  | (Node<'url'> & Aliased & { readonly url: string })
  /** It may refer to the tables before it, with or without LATERAL. */
  | (Node<'derived'> & Aliased & { readonly query: Query })
  | (Node<'function'> &
      Aliased & {
        readonly name: string;
        readonly args: readonly Expression[];
        readonly options: readonly { readonly name: Name; readonly value: Expression }[];
        readonly ordinality: boolean;
      })
  /** DESCRIBE, SUMMARIZE or SHOW, in the place of a query. */
  | (Node<'report'> & Aliased & { readonly statement: Statement })
  | Join
  | Pivot
  | Unpivot;

export type TableExpressionOf<Kind extends TableExpression['kind']> = Extract<TableExpression, { kind: Kind }>;

/** A row value groups by each of its items. */
export type GroupingItem =
  | Expression
  | (Node<'grouping'> & { readonly form: 'rollup' | 'cube' | 'sets'; readonly items: readonly GroupingItem[] });

/** One item of a hint comment, with its name in upper case. */
export interface Hint {
  readonly name: string;
  readonly args: readonly string[];
}

export interface Select extends Node<'select'> {
  readonly hints?: readonly Hint[];
  /** True for DISTINCT; the expressions of DISTINCT ON. */
  readonly distinct?: true | readonly Expression[];
  readonly items: readonly SelectItem[];
  readonly from?: TableExpression;
  /** The condition of OMIT RECORD IF. */
  readonly omit?: Expression;
  readonly where?: Expression;
  readonly groupBy?: 'all' | readonly GroupingItem[];
  readonly having?: Expression;
  readonly windows?: readonly { readonly name: Name; readonly window: WindowSpecification }[];
  readonly qualify?: Expression;
  readonly sample?: Sample;
}

/** A run of one operator, applied from the left, is one node. */
export interface SetOperation extends Node<'setOperation'> {
  readonly op: 'union' | 'intersect' | 'except';
  readonly all: boolean;
  readonly byName: boolean;
  readonly inputs: readonly QueryBody[];
}

export type Values = Node<'values'> & { readonly rows: readonly (readonly Expression[])[] };

export type QueryBody = Select | SetOperation | Values | Query;

export interface CommonTable {
  readonly name: Name;
  readonly columns: readonly Name[];
  readonly query: Query;
}

export interface Query extends Node<'query'> {
  readonly with?: { readonly recursive: boolean; readonly tables: readonly CommonTable[] };
  readonly body: QueryBody;
  /** ORDER BY ALL is one ordering of a star. */
  readonly orderBy?: readonly Ordering[];
  readonly limit?: Expression;
  readonly limitPercent?: boolean;
  readonly offset?: Expression;
}

// Statements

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

export interface ReflectionDimension {
  readonly column: Name;
  readonly grain?: Grain;
}

export interface ReflectionLayout {
  readonly distributeBy: readonly Name[];
  readonly partitionBy: readonly ReflectionDimension[];
  /** STRIPED, and not CONSOLIDATED, PARTITION BY. */
  readonly striped?: boolean;
  readonly localSortBy: readonly Name[];
}

export type ReflectionDefinition =
  | (ReflectionLayout & { readonly kind: 'raw'; readonly display: readonly Name[] })
  | (ReflectionLayout & {
      readonly kind: 'aggregate';
      readonly dimensions: readonly ReflectionDimension[];
      /** `kinds` is empty where the statement names none. */
      readonly measures: readonly { readonly column: Name; readonly kinds: readonly MeasureKind[] }[];
    })
  | { readonly kind: 'external'; readonly target: DatasetName | { readonly url: string; readonly span: Span } };

/** One part of a refresh policy. Periods are in milliseconds. */
export type PolicyChange =
  | { readonly part: 'refresh'; readonly value: number | 'on change' | 'never' | 'default' }
  | { readonly part: 'expiry'; readonly value: number | 'never' | 'default' }
  | { readonly part: 'method'; readonly value: Name | 'auto' | 'full' | 'default' };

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
