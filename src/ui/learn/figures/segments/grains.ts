/** The stops of the rollup figure's slider. */
export const GRAINS = {
  second: 'Second',
  minute: 'Minute',
  five_minute: '5 minutes',
  fifteen_minute: '15 minutes',
  hour: 'Hour',
  six_hour: '6 hours',
  day: 'Day',
  month: 'Month',
} as const;
export type Grain = keyof typeof GRAINS;
