import { DOUBLE } from '../../core/types';
import type { Sample } from '../../sql/ast';
import { call, cast, compose } from '../compose';
import { literal, type Expr } from '../expression';
import type { Plan } from '../logical';
import { outputOf } from '../traversal';
import type { Binder } from './binder';
import { bigint, filter, firstColumns, numbered } from './operators';
import { sortKey } from './ordering';

/** Each row draws a number from 0 to 1. A percentage keeps the rows below it, and a count the lowest. */
export function sampled(binder: Binder, input: Plan, sample: Sample | undefined): Plan {
  if (!sample) return input;
  const { size, unit, seed } = sample;
  const [plan, draw] = seed === undefined ? [input, call('random', [])] : seededDraws(binder, input, seed);
  const kept: Plan =
    unit === 'percent'
      ? filter(plan, compose.compare('<', draw, literal(size / 100, DOUBLE)))
      : {
          kind: 'limit',
          input: { kind: 'sort', input: plan, keys: [sortKey(draw, {})] },
          count: Math.round(size),
          offset: 0,
        };
  return firstColumns(kept, outputOf(input).length);
}

function seededDraws(binder: Binder, input: Plan, seed: number): [Plan, Expr] {
  const [plan, row] = numbered(binder, input, {});
  const hash = call('hash', [call('+', [row, bigint(BigInt(seed | 0) << 31n)])]);
  return [plan, call('/', [cast(hash, DOUBLE), literal(2 ** 64, DOUBLE)])];
}
