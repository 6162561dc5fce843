/** Turns what an application's module exports into entries of the registry. */
import { LochanError } from '../../core/errors';
import { listType, structType } from '../../core/nested';
import { toPlain } from '../../core/rows';
import { typesByName } from '../../core/type-names';
import { typeName, VARCHAR, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { AggregateOverload, Library, ScalarFunction, SqlFunction } from '../definition';
import { aggregate, hosted, refuse, scalar, takes, type Run } from '../entries';
import { foldingAccumulator, type Folding } from './accumulator';
import { loadState, resultConverter, saveState } from './values';

type Method = (...args: unknown[]) => unknown;
type Exported = Readonly<Record<string, unknown>>;

const AGGREGATE_METHODS = ['start', 'add', 'merge', 'finish'] as const;

/** The module is there before its functions are. Being a library keeps them from being run while a query is planned. */
const library: Library = { load: () => Promise.resolve() };

function typeNamed(text: unknown, name: string): SqlType {
  if (typeof text === 'string' && text.endsWith('[]')) return listType(typeNamed(text.slice(0, -2), name));
  const type = typeof text === 'string' ? typesByName.get(text.toLowerCase()) : undefined;
  return (
    type ?? refuse(`The function ${name} names the type ${String(text)}. Use one such as 'VARCHAR' or 'DOUBLE[]'.`)
  );
}

/** What the application's code throws ends the query, with the function's name. */
const guarded =
  <Args extends unknown[], Result>(name: string, run: (...args: Args) => Result) =>
  (...args: Args): Result => {
    try {
      return run(...args);
    } catch (error) {
      if (error instanceof LochanError) throw error;
      return refuse(`The function ${name} failed: ${error instanceof Error ? error.message : String(error)}`);
    }
  };

/** Its code may change from one visit to the next, so as with `now()`, no reflection may depend on it. */
const hostedScalar = (usage: string, help: string, args: SqlType[], returns: SqlType, run: Run): ScalarFunction =>
  scalar(usage, help, [hosted(takes(args, returns), run, { givesNulls: true, library })], { changes: 'statement' });

function foldingOf(name: string, [start, add, merge]: readonly Method[], types: readonly SqlType[]): Folding {
  let state: unknown;
  // A method may change the state that it is given, and return nothing.
  const keep = (result: unknown): void => void (state = result === undefined ? state : result);
  return {
    open: guarded(name, (saved: string) => void (state = saved ? loadState(saved) : start())),
    add: guarded(name, (row: readonly Value[]) => keep(add(state, ...row.map((value, i) => toPlain(value, types[i]))))),
    merge: guarded(name, (saved: string) => keep(merge(state, loadState(saved)))),
    close: guarded(name, () => saveState(state)),
  };
}

/** An aggregate is `name finish` of `name state`, whose one argument is a row of all the others. */
export function entriesOf(name: string, exported: Exported): SqlFunction[] {
  if (!Array.isArray(exported.args)) refuse(`The function ${name} needs args, a list of types such as ['VARCHAR'].`);
  const args = exported.args.map((type) => typeNamed(type, name));
  const returns = typeNamed(exported.returns, name);
  const usage = `${name}(${args.map((type) => typeName(type).toLowerCase()).join(', ')})`;
  const help = typeof exported.help === 'string' ? exported.help : `Gives ${typeName(returns)}.`;
  const convert = resultConverter(name, returns);
  const method = (key: string): Method =>
    typeof exported[key] === 'function'
      ? (exported[key] as Method).bind(exported)
      : refuse(
          `The function ${name} lacks ${key}(). A scalar has call(), and an aggregate start(), add(), merge() and finish().`,
        );

  if (!AGGREGATE_METHODS.some((key) => key in exported)) {
    const call = method('call');
    const run = (...values: Value[]): Value => convert(call(...values.map((value, i) => toPlain(value, args[i]))));
    return [hostedScalar(usage, help, args, returns, guarded(name, run))];
  }

  if (args.length === 0) refuse(`The aggregate ${name} needs an argument.`);
  const methods = AGGREGATE_METHODS.map(method);
  const rowType = structType(args.map((type) => ({ name: '', type })));
  const whole: AggregateOverload = {
    signature: takes(args, returns),
    derive({ build, call, isNull, literal, when }, part, values) {
      const row = values.reduce(
        (rest, value) => when(isNull(value), literal(null, rowType), rest),
        build(rowType, values),
      );
      return call(`${name} finish`, part(`${name} state`, row));
    },
  };
  const accumulate = () => foldingAccumulator(foldingOf(name, methods, args), rowType);
  const finish = guarded(name, (saved: string) => convert(methods[3](loadState(saved))));
  return [
    aggregate(usage, help, [whole]),
    aggregate(`${name} state(row)`, help, [{ signature: takes([rowType], VARCHAR), accumulate }]),
    hostedScalar(`${name} finish(state)`, help, [VARCHAR], returns, finish),
  ];
}
