/** Aggregates that go by when each event happened. */
import { BIGINT, BOOLEAN, DOUBLE, INTEGER, INTERVAL, isNumeric, NULL, TIMESTAMP, type SqlType } from '../../core/types';
import { intervalMicros, type Interval } from '../../core/values';
import type { Work } from '../../core/work';
import type { Column } from '../aggregates/column';
import type { AggregateFunction, AggregateOverload } from '../definition';
import { aggregate, refuse, takes, type Rule } from '../entries';

/** Druid's last argument limits the bytes of text. Nothing is cut here. */
const byTime = (chooser: string): AggregateOverload => ({
  signature: ([value, time, ...more]) =>
    time && more.length < 2 ? takes([value.type, time.type, ...more.map(() => BIGINT)], value.type) : undefined,
  derive: (_, part, [value, time]) => part(chooser, value, time),
});

/** The binder gives the short form its `__time`. */
const atEnd = (name: string, chooser: string): AggregateFunction[] => [
  aggregate(`${name}(x)`, `The x, which may be NULL, of the row with the ${name} \`__time\`.`, [byTime(chooser)]),
  aggregate(`${name}_by(x, time)`, `The x, which may be NULL, of the row with the ${name} time.`, [byTime(chooser)]),
];

const MOST_STEPS = 31;

/** `steps` has a bit for each step that an event is, the first lowest. */
function stepsReached(window: bigint, times: readonly bigint[], steps: readonly number[]): number {
  const order = [...times.keys()].sort((a, b) => (times[a] < times[b] ? -1 : Number(times[a] > times[b])));
  // For each step that is reached, the latest start of a chain that reaches it.
  const starts: bigint[] = [];
  for (let i = 0; i < order.length;) {
    const time = times[order[i]];
    let bits = 0;
    while (i < order.length && times[order[i]] === time) bits |= steps[order[i++]];
    if (bits & 1) starts[0] = time;
    for (let step = 1; step <= starts.length && bits >>> step; step++)
      if ((bits >>> step) & 1 && time - starts[step - 1] <= window) starts[step] = starts[step - 1];
  }
  return starts.length;
}

const isWhole = (type: SqlType): boolean => type.kind === 'integer';

function windowType(window: SqlType, time: SqlType): SqlType | undefined {
  if (isNumeric(window)) return isWhole(window) && isWhole(time) ? BIGINT : DOUBLE;
  return isNumeric(time) ? undefined : INTERVAL;
}

const funnelRule: Rule = ([window, time, ...steps]) => {
  if (steps.length > MOST_STEPS) refuse(`window_funnel takes at most ${MOST_STEPS} steps, not ${steps.length}.`);
  const length = steps.length ? windowType(window.type, time.type) : undefined;
  if (!length) return undefined;
  const clock = isNumeric(time.type) ? length : time.type.kind === 'timestamptz' ? time.type : TIMESTAMP;
  return takes([length, clock, ...steps.map(() => BOOLEAN)], INTEGER);
};

const funnel: AggregateOverload = {
  signature: funnelRule,
  derive({ call, cast, compare, literal, typeOf, when }, part, [window, time, ...steps]) {
    const zero = literal(0, INTEGER);
    const bits = steps.map((step, i) => when(step, literal(2 ** i, INTEGER), zero)).reduce((a, b) => call('+', a, b));
    const micros = (value: typeof time): typeof time => cast(call('*', value, literal(1e6, DOUBLE)), BIGINT);
    const ticks = (value: typeof time): typeof time => (typeOf(value).kind === 'double' ? micros(value) : value);
    const instant = isNumeric(typeOf(time)) ? ticks(time) : call('epoch_us', time);
    // An event that is no step is not kept.
    return part('funnel_steps', ticks(window), instant, when(compare('=', bits, zero), literal(null, NULL), bits));
  },
};

function* collectSteps(windows: Column<bigint | Interval>, times: Column<bigint>, steps: Column<number>): Work<number> {
  if (times.length === 0) return 0;
  const window = windows.at(0);
  if (typeof window === 'object' && window.months)
    refuse('The window of window_funnel cannot be in months, whose length varies. Give it in days.');
  const length = typeof window === 'object' ? intervalMicros(window) : window;
  if (length < 0n) refuse('The window of window_funnel cannot be negative.');
  return stepsReached(length, yield* times.all(), yield* steps.all());
}

export const sequenceAggregates = [
  ...atEnd('earliest', 'arg_min_null'),
  ...atEnd('latest', 'arg_max_null'),
  aggregate(
    'window_funnel(window, time, step, …)',
    'How many of the steps, which are conditions, happened in order within the window after the first.',
    [funnel],
  ),
  aggregate(
    'funnel_steps(window, time, bits)',
    'What `window_funnel` becomes: times are integers, and each event has a bit for each step that it is.',
    [BIGINT, INTERVAL].map((window) => ({
      signature: takes([window, BIGINT, INTEGER], INTEGER),
      collect: () => collectSteps,
    })),
  ),
];
