/** The statements that say when and how reflections are refreshed. */
import { LochanError } from '../../core/errors';
import type { PolicyChange, Statement } from '../ast';
import type { Cursor } from '../cursor';

const SECONDS = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800 };
const units = Object.keys(SECONDS) as (keyof typeof SECONDS)[];
const MOST_SECONDS = 1000 * 365 * SECONDS.day;

function period(cursor: Cursor): number {
  const first = cursor.token;
  const count = cursor.number();
  const unit = units.find((name) => cursor.accept(`${name}s`)) ?? cursor.expectOne(units);
  const seconds = count * SECONDS[unit];
  if (seconds >= 1 && seconds <= MOST_SECONDS) return Math.round(seconds) * 1000;
  throw new LochanError('invalid_argument', 'A period must be from 1 second to 1,000 years.', cursor.since(first));
}

export function policyChange(cursor: Cursor): PolicyChange | undefined {
  if (cursor.accept('set', 'expire')) {
    const word = cursor.expectOne(['after', 'never', 'default']);
    return { part: 'expiry', value: word === 'after' ? period(cursor) : word };
  }
  if (cursor.accept('set', 'refresh', 'method')) {
    const word = cursor.expectOne(['auto', 'full', 'incremental by', 'default']);
    return { part: 'method', value: word === 'incremental by' ? cursor.name('a column name') : word };
  }
  if (!cursor.accept('set', 'refresh')) return undefined;
  const word = cursor.expectOne(['every', 'on change', 'never', 'default']);
  return { part: 'refresh', value: word === 'every' ? period(cursor) : word };
}

const SOURCE_ACTIONS = ['set refresh', 'set expire', 'refresh reflections'];

/** ALTER SOURCE or ALTER SPACE, where it is about reflections. */
export function sourceRefresh(cursor: Cursor): Statement | undefined {
  const first = cursor.token;
  const isSource = ['source', 'space', 'schema'].includes(cursor.peek(1).key);
  if (!isSource || !SOURCE_ACTIONS.includes(`${cursor.peek(3).key} ${cursor.peek(4).key}`)) return undefined;
  cursor.next();
  cursor.next();
  const name = cursor.name();
  const change = policyChange(cursor);
  if (!change) cursor.expect('refresh', 'reflections');
  return { kind: 'sourceRefresh', name, change, span: cursor.since(first) };
}
