import type { SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { Expression, Query, Statement, TypeName } from '../../sql/ast';
import type { Plan } from '../logical';
import type { BoundQuery, Constant, DatasetReference, Environment, Target } from './environment';

export type { BoundQuery, Constant, Dataset, DatasetReference, Environment, Target } from './environment';

/** Output `i` is cast to `targets[i]`, where there is one. The caller checks that the counts agree. */
export declare function bindQuery(query: Query, environment: Environment, targets?: readonly Target[]): BoundQuery;

/** As `bindQuery`, but a PIVOT may take its columns from the data: `run` optimizes and runs a plan that finds them. */
export declare function bindQueryWithPivots(
  query: Query,
  environment: Environment,
  run: (plan: Plan) => Promise<readonly (readonly Value[])[]>,
  targets?: readonly Target[],
): Promise<BoundQuery>;

/** The datasets that a statement's queries read by name, CTEs aside. Views are not looked into. */
export declare function datasetsIn(statement: Statement): DatasetReference[];

export declare function bindType(name: TypeName): SqlType;

/** The value of an expression without columns, cast to `type` where that is given. */
export declare function bindConstant(expression: Expression, environment: Environment, type?: SqlType): Constant;
