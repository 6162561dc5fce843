/** The clock, and moving between zones. */
import { isFiniteTimestamp } from '../../core/calendar';
import { formatValue } from '../../core/format';
import { DATE, INTERVAL, TIME, TIMESTAMP, TIMESTAMPTZ, VARCHAR, type SqlType } from '../../core/types';
import { findZone, requireZone, toInstant, toLocal } from '../../core/zones';
import type { Macro, ScalarOverload } from '../definition';
import { emitted, macro, prepared, rememberLast, scalar, takes, taking, TOTAL } from '../entries';
import { overflowError } from '../overflow';
import { checkedTimestamp, instantOf, localOf, unlessInfinite } from './moment';

const zoneChange = (from: SqlType, to: SqlType, convert: typeof toLocal): ScalarOverload =>
  prepared(takes([VARCHAR, from], to), () => {
    const zoneNamed = rememberLast(requireZone);
    return (name: string, micros: bigint) => {
      const zone = zoneNamed(name);
      if (!isFiniteTimestamp(micros)) return micros;
      const result = convert(micros, zone);
      if (isFiniteTimestamp(result)) return result;
      throw overflowError('timezone', [`'${name}'`, formatValue(micros, from)], to);
    };
  });

/** For a zone that is known before the query runs. */
const constantZoneChange = (from: SqlType, to: SqlType, convert: typeof localOf): ScalarOverload =>
  emitted(
    ([zone]) =>
      typeof zone?.constant === 'string' && findZone(zone.constant) ? takes([VARCHAR, from], to) : undefined,
    (emitter, args, site) =>
      unlessInfinite(emitter, args[1], to, () => {
        const micros = convert(emitter, args[1], requireZone(site.args[0].constant as string));
        return checkedTimestamp(emitter, to, micros, { name: 'timezone', args });
      }),
  );

const clockAs = (type: SqlType): Macro['expand'] => taking(0, ({ call, cast }) => cast(call('now'), type));

export const zoneFunctions = [
  scalar(
    'now()',
    'The instant at which the statement began.',
    [emitted(takes([], TIMESTAMPTZ), (emitter, _, { session }) => emitter.constant(session.now, TIMESTAMPTZ), TOTAL)],
    { changes: 'statement', aliases: ['current_timestamp', 'get_current_timestamp', 'transaction_timestamp'] },
  ),
  macro('today()', "The date in the session's zone.", clockAs(DATE), { aliases: ['current_date'] }),
  macro('current_localtimestamp()', "The date and time in the session's zone.", clockAs(TIMESTAMP), {
    aliases: ['localtimestamp'],
  }),
  macro('current_localtime()', "The time in the session's zone.", clockAs(TIME), {
    aliases: ['localtime', 'current_time', 'get_current_time'],
  }),
  macro(
    'ago(interval)',
    'The instant that long before now.',
    taking(1, ({ call, cast }, [interval]) => call('-', call('now'), cast(interval, INTERVAL))),
  ),
  scalar(
    'timezone(zone, timestamp)',
    "AT TIME ZONE: the instant at which a zone's clocks show a TIMESTAMP, or what they show at a TIMESTAMPTZ.",
    [
      constantZoneChange(TIMESTAMP, TIMESTAMPTZ, instantOf),
      constantZoneChange(TIMESTAMPTZ, TIMESTAMP, localOf),
      zoneChange(TIMESTAMP, TIMESTAMPTZ, toInstant),
      zoneChange(TIMESTAMPTZ, TIMESTAMP, toLocal),
    ],
  ),
];
