/** What a connector receives, as the events that are new and those that are rejected. */
import { TIME_COLUMN } from '../../catalog/datasource';
import type { Stream } from '../../catalog/stream';
import { isRecord } from '../../core/events';
import { isTooDeep, JSON_LEVELS } from '../../core/json/depth';
import type { Doubts } from './doubts';
import { compareOffsets, ISO_DATE, rankOf, type Progress, type Verdict } from './progress';

export interface Message {
  readonly text: string;
  /** That of a server-sent event. */
  readonly id?: string;
}

export interface Arrival {
  /** As it came: a JSON value, or text that is none. */
  readonly event: unknown;
  readonly offset?: string;
  /** Why it is rejected. */
  readonly reason?: string;
}

const STRING_OR_LONG_INTEGER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;

/** An integer that a double would round becomes a bigint. */
function parseJson(text: string): unknown {
  if (!/[\s:,[-]\d{16}/.test(text)) return JSON.parse(text);
  const marked = text.replace(STRING_OR_LONG_INTEGER, (token) =>
    token[0] === '"' || Number.isSafeInteger(Number(token)) ? token : `"\\u0000${token}"`,
  );
  const isMarked = (value: unknown): value is string =>
    typeof value === 'string' && value[0] === '\0' && /^.-?\d{16,}$/s.test(value);
  return JSON.parse(marked, (_, value) => (isMarked(value) ? BigInt(value.slice(1)) : value));
}

/** A name may have dots in it, or be a path. */
const fieldOf = (value: unknown, name: string): unknown =>
  isRecord(value) && Object.hasOwn(value, name)
    ? value[name]
    : name
        .split('.')
        .reduce((outer, key) => (isRecord(outer) && Object.hasOwn(outer, key) ? outer[key] : undefined), value);

/** A text is an event, a list of them, or either on each of its lines. */
function eventsIn(text: string, field: string | undefined): Arrival[] {
  if (isTooDeep(text)) return [{ event: text, reason: `it is nested over ${JSON_LEVELS} levels deep` }];
  let message: unknown;
  try {
    message = parseJson(text);
  } catch {
    const lines = text.split('\n').filter((line) => line.trim());
    if (lines.length > 1 && /^\s*[{[].*[}\]]\s*$/.test(lines[0])) return lines.flatMap((line) => eventsIn(line, field));
    return lines.length ? [{ event: text, reason: 'it is not JSON' }] : [];
  }
  const held = field === undefined ? message : fieldOf(message, field);
  if (held === undefined) return [{ event: message, reason: `the message has no field "${field}"` }];
  return (Array.isArray(held) ? held : [held]).map((event: unknown) =>
    !isRecord(event)
      ? { event, reason: 'it is not an object' }
      : hasFields(event)
        ? { event }
        : { event, reason: 'it has no fields' },
  );
}

function hasFields(event: object): boolean {
  for (const name in event) if (name) return true;
  return false;
}

function withOffset(arrival: Arrival, field: string): Arrival {
  if (arrival.reason) return arrival;
  const [{ event }, value] = [arrival, fieldOf(arrival.event, field)];
  const offset = typeof value === 'object' || value === undefined ? undefined : String(value);
  if (offset !== undefined && rankOf(offset) !== undefined) return { event, offset };
  return {
    event,
    reason: `its offset "${field}" is ${offset === undefined ? 'missing' : 'not a number or a timestamp'}`,
  };
}

/** Those without an offset come first. */
const byOffset = (a: Arrival, b: Arrival): number =>
  a.offset === undefined || b.offset === undefined
    ? Number(b.offset === undefined) - Number(a.offset === undefined)
    : compareOffsets(a.offset, b.offset);

/** Gives the events that no earlier message had, and how many it leaves out for good. */
export function sift(
  { text, id }: Message,
  { connector, options }: Stream,
  progress: Progress,
  doubts: Doubts,
): { arrivals: Arrival[]; skipped: number } {
  const { offset: field } = options;
  let all = eventsIn(text, options.events);
  let judge: (arrival: Arrival) => Verdict = ({ event }) => progress.judgeId(id, event);
  if (field !== undefined) {
    all = all.map((arrival) => withOffset(arrival, field)).sort(byOffset);
    const isTime = field === (options.time ?? TIME_COLUMN);
    judge = ({ event, offset }) =>
      offset === undefined
        ? progress.judgeStray(event)
        : progress.judgeField(offset, event, isTime || ISO_DATE.test(offset));
  } else if (connector === 'poll') {
    const verdicts = progress.judgeAnswer(all.flatMap(({ event, reason }) => (reason ? [] : [event]))).reverse();
    judge = ({ event, reason }) => (reason ? progress.judgeStray(event) : (verdicts.pop() ?? 'new'));
  }
  const arrivals: Arrival[] = [];
  const count = all.length + doubts.size;
  for (const given of all) {
    const [last, verdict] = [progress.offset, judge(given)];
    const arrival = id === undefined || field !== undefined ? given : { ...given, offset: id };
    if (verdict === 'recognized') doubts.dismiss();
    else if (verdict === 'doubtful') doubts.hold(arrival);
    else if (verdict === 'behind') arrivals.push({ ...arrival, reason: `its offset is below the last one, ${last}` });
    else if (verdict === 'new') {
      if (doubts.size && progress.offset !== last) for (const held of doubts.reject(last)) arrivals.push(held);
      arrivals.push(arrival);
    }
  }
  return { arrivals, skipped: count - doubts.size - arrivals.length };
}

export const MILLIS_PER_UNIT = { seconds: 1000, milliseconds: 1, microseconds: 1e-3, nanoseconds: 1e-6 };

/** The event as its table is to have it. */
export function withTime(event: unknown, { time, timeUnit }: Stream['options']): unknown {
  if (time === undefined && timeUnit === undefined) return event;
  const name = time ?? TIME_COLUMN;
  const value = fieldOf(event, name) ?? null;
  const isCount =
    typeof value === 'number' ||
    typeof value === 'bigint' ||
    (typeof value === 'string' && /^\d+(\.\d+)?$/.test(value));
  const others = Object.entries(event as object).filter(([key]) => key !== name && key !== TIME_COLUMN);
  return Object.fromEntries([
    [TIME_COLUMN, isCount ? Number(value) * MILLIS_PER_UNIT[timeUnit ?? 'milliseconds'] : value],
    ...others,
  ]);
}
