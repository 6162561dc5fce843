import type { Name, Node, TypeName } from './nodes';
import type { Query } from './queries';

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
