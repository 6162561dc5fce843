/** The ways to make a measure of one dimension. */

interface Summary {
  /** Its name in a list of choices. */
  readonly title: string;
  readonly label: (of: string) => string;
  readonly formula: (of: string) => string;
  readonly takesText?: boolean;
}

const summary = (title: string, call: string, label = title): Summary => ({
  title,
  label: (of) => `${label} ${of}`,
  formula: (of) => `${call}(${of})`,
});

export const percentile = (percent: number): Summary => ({
  title: `Percentile ${percent}`,
  label: (of) => `P${percent} ${of}`,
  formula: (of) => `quantile_cont(${of}, ${Number((percent / 100).toPrecision(12))})`,
});

export const SUMMARIES = {
  sum: summary('Sum', 'sum', 'Total'),
  avg: summary('Average', 'avg'),
  min: summary('Minimum', 'min'),
  max: summary('Maximum', 'max'),
  median: summary('Median', 'median'),
  p95: percentile(95),
  distinct: {
    ...summary('Distinct count', 'count', 'Distinct'),
    formula: (of) => `count(DISTINCT ${of})`,
    takesText: true,
  },
  estimate: {
    ...summary('Distinct count, estimated', 'approx_count_distinct', 'Estimated distinct'),
    takesText: true,
  },
} satisfies Record<string, Summary> as Readonly<Record<string, Summary>>;

/** Null, and not infinite, where the divisor is zero. */
export const ratioFormula = (top: string, bottom: string): string => `${top} / nullif(${bottom}, 0)`;

/** A label in the middle of a phrase. Acronyms stay as they are. */
export const inPhrase = (label: string): string => label.replace(/^\p{Lu}(?!\p{Lu})/u, (first) => first.toLowerCase());
