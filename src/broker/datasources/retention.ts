import { replaceSegments } from '../../catalog/changes';
import type { StoredTable } from '../../catalog/dataset';
import { intervalOf, type RetentionRule, type TimedSegment } from '../../catalog/datasource';
import type { Draft } from '../../catalog/draft';
import { civilOfDays, daysInMonth, daysOfCivil, joinTimestamp, splitTimestamp } from '../../core/calendar';
import type { TimeInterval } from '../../core/granularity';
import { INTERVAL, TIMESTAMP } from '../../core/types';
import type { Interval } from '../../core/values';
import { bindConstant } from '../../plan/bind';
import type { RetentionClause } from '../../sql/ast/datasources';
import type { StatementContext } from '../context';
import { invalid } from './layout';

function defineRule({ keep, reach, bounds }: RetentionClause, { environment }: StatementContext): RetentionRule {
  if (reach === 'all') return { keep, kind: 'all' };
  const values = bounds.map((bound) => bindConstant(bound, environment, reach === 'from' ? TIMESTAMP : INTERVAL).value);
  if (reach === 'from') {
    const [start, end] = values;
    if (typeof start === 'bigint' && typeof end === 'bigint' && start < end)
      return { keep, kind: 'between', start, end };
    throw invalid('The first time of a rule must come before the second.', bounds[0].span);
  }
  const period = values[0] as Interval | null;
  const parts = period ? [period.months, period.days, period.micros] : [];
  if (period && parts.some((part) => part > 0) && parts.every((part) => part >= 0))
    return { keep, kind: reach === 'last' ? 'last' : 'older', period };
  throw invalid("A rule's period must be positive.", bounds[0].span);
}

export function defineRules(
  clauses: readonly RetentionClause[],
  context: StatementContext,
): RetentionRule[] | undefined {
  if (clauses.length === 0) return undefined;
  if (clauses.every(({ keep }) => keep))
    throw invalid('What no rule matches is kept, so these rules drop nothing. End them with DROP ALL.');
  if (clauses[0].reach === 'all' && !clauses[0].keep)
    throw invalid('The first rule that matches decides, so DROP ALL would drop every row. Put it last.');
  return clauses.map((clause) => defineRule(clause, context));
}

function ago({ months, days, micros }: Interval, now: bigint): bigint {
  const [today, time] = splitTimestamp(now);
  const date = civilOfDays(today);
  const count = date.year * 12 + date.month - 1 - months;
  const year = Math.floor(count / 12);
  const month = count - year * 12 + 1;
  return joinTimestamp(daysOfCivil(year, month, Math.min(date.day, daysInMonth(year, month))) - days, time) - micros;
}

function reachOf(rule: RetentionRule, now: bigint): readonly [start: bigint | number, end: bigint | number] {
  if (rule.kind === 'all') return [-Infinity, Infinity];
  if (rule.kind === 'between') return [rule.start, rule.end];
  return rule.kind === 'last' ? [ago(rule.period, now), Infinity] : [-Infinity, ago(rule.period, now)];
}

/** A rule keeps every interval that it touches, and drops only those that it holds whole. */
export function expiredSegments({ table, datasource }: StoredTable, millis: number): TimedSegment[] {
  if (!datasource?.retention) return [];
  const rules = datasource.retention.map((rule) => ({ keep: rule.keep, reach: reachOf(rule, BigInt(millis) * 1000n) }));
  const isDropped = ({ start, end }: TimeInterval): boolean =>
    rules.find(({ keep, reach: [from, to] }) => (keep ? start < to && end > from : start >= from && end <= to))
      ?.keep === false;
  return table.segments.filter((segment) => isDropped(intervalOf(segment, datasource)));
}

export function dropExpired(draft: Draft, table: StoredTable): void {
  const removed = expiredSegments(table, Date.now());
  if (removed.length > 0) replaceSegments(draft, table, { removed, added: [], claims: () => false, isEdit: true });
}
