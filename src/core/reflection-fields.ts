/** The choices for a reflection's fields. They are both SQL keywords and stored values. */

/** Finest first. */
export const GRAINS = ['minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const;
export type Grain = (typeof GRAINS)[number];

export const MEASURE_KINDS = [
  'sum',
  'count',
  'min',
  'max',
  'variance',
  'approximate count distinct',
  'theta sketch',
] as const;
export type MeasureKind = (typeof MEASURE_KINDS)[number];
