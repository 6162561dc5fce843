/** `edit_events(count, seed := 1, since := …, until := …)`: made-up edits of an encyclopedia, in the order of time. */
import { LochanError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { BIGINT, TIMESTAMP } from '../../core/types';
import type { Expression, TableExpressionOf } from '../../sql/ast';
import { parseExpression, parseQuery } from '../../sql/parser';
import { call, cast } from '../compose';
import { isNull, not, type Expr } from '../expression';
import type { Place, Relation } from './binder';
import { evaluated, isConstant } from './constants';
import { EDIT_EVENTS } from './edit-events-sql';
import { bindExpression } from './expressions';
import { filter } from './operators';
import { bindRelation } from './queries';
import { Scope } from './scope';

const OPTIONS = ['seed', 'since', 'until'];
const WEEK_MILLIS = 7 * 86_400_000;

export function bindEditEvents(place: Place, { args, options, span }: TableExpressionOf<'function'>): Relation {
  const refuse = (problem: string): LochanError =>
    new LochanError('invalid_argument', `edit_events() ${problem}`, span);
  if (args.length !== 1) throw refuse('takes a number of events, and then seed, since and until by name.');
  const given = new Map<string, Expression>();
  for (const { name, value } of options) {
    if (!OPTIONS.includes(name.text.toLowerCase()))
      throw refuse(`has no option "${name.text}".${didYouMean(name.text, OPTIONS)}`);
    given.set(name.text.toLowerCase(), value);
  }

  const fleeting: Expr[] = [];
  /** A time is in milliseconds since 1970. */
  function integerOf(node: Expression, what: string, isTime = false): bigint {
    const expr = bindExpression({ ...place, scope: Scope.empty, clause: 'FROM' }, node);
    if (!isConstant(expr)) fleeting.push(expr);
    const time = (): Expr => (expr.type.kind === 'timestamptz' ? expr : cast(expr, TIMESTAMP));
    const { value } = evaluated(place.binder, isTime ? call('epoch_ms', [time()]) : cast(expr, BIGINT));
    if (value === null) throw refuse(`needs a value for ${what}, and not NULL.`);
    return value as bigint;
  }

  const count = integerOf(args[0], 'the number of events');
  const seed = integerOf(given.get('seed') ?? parseExpression('1'), 'seed');
  const until = integerOf(given.get('until') ?? parseExpression('now()'), 'until', true);
  const sinceNode = given.get('since');
  const since = sinceNode ? integerOf(sinceNode, 'since', true) : until - BigInt(WEEK_MILLIS);
  if (count < 0n) throw refuse('cannot make a negative number of events.');
  if (since >= until) throw refuse('needs since to be before until.');

  const values: Record<string, bigint> = { count, seed, since, until };
  const sql = EDIT_EVENTS.replace(/\$(\w+)/g, (_, name: string) => `(${values[name]})::BIGINT`);
  const { plan, names } = bindRelation(place, parseQuery(sql));
  // What reads the clock stays in the plan, so that no reflection takes these rows for constant ones.
  return { plan: fleeting.reduce((input, expr) => filter(input, not(isNull(expr))), plan), names };
}
