/** All that a view is, as a plain value: what a link carries, a document stores and the components show. */
import * as v from 'valibot';
import { findZone } from '../../../core/zones';
import { definitionSchema, words } from '../model/fields';
import { FORMAT_NAMES } from '../model/formats';
import { GRAIN_NAMES } from './calendar';

export const MOST_SPLITS = 4;
export const MOST_VALUES = 1000;

export const TIME_UNITS = ['minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const;
const COMPARISONS = ['period', 'day', 'week', 'month', 'year'] as const;
export const LOOK_NAMES = ['totals', 'table', 'pivot', 'line', 'area', 'bar', 'heatmap', 'scatter'] as const;

const finite = v.pipe(v.number(), v.finite());
const upTo = (most: number) => v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(most));
const flag = v.optional(v.boolean());
/** In milliseconds, from the year 1 to 9999. */
const instant = v.pipe(v.number(), v.integer(), v.minValue(-62_135_596_800_000), v.maxValue(253_402_300_799_999));
const keySchema = v.nullable(v.union([v.string(), finite, v.boolean()]));

const filterSchema = v.variant('kind', [
  v.object({
    kind: v.literal('values'),
    dimension: words,
    values: v.pipe(v.array(keySchema), v.minLength(1), v.maxLength(MOST_VALUES)),
    exclude: flag,
  }),
  v.object({ kind: v.literal('contains'), dimension: words, text: words, exclude: flag }),
  v.object({ kind: v.literal('regexp'), dimension: words, text: words, exclude: flag }),
  // From the first, and below the second.
  v.object({
    kind: v.literal('range'),
    dimension: words,
    from: v.optional(finite),
    to: v.optional(finite),
    exclude: flag,
  }),
  v.object({ kind: v.literal('fixed'), dimension: words, from: instant, to: instant }),
  // Whole units, of which the last holds the anchor, or with `complete` comes just before it.
  v.object({
    kind: v.literal('relative'),
    dimension: words,
    count: upTo(1000),
    unit: v.picklist(TIME_UNITS),
    anchor: v.picklist(['now', 'newest']),
    complete: flag,
  }),
  // Keeps some of the groups of one dimension, wherever the view is split by it.
  v.object({
    kind: v.literal('measure'),
    dimension: words,
    measure: words,
    op: v.picklist(['>=', '>', '<=', '<', '=', '<>']),
    value: finite,
  }),
]);

const splitSchema = v.object({
  dimension: words,
  label: v.optional(words),
  grain: v.optional(v.picklist(GRAIN_NAMES)),
  /** The width of a number's bins, or none for each value by itself. */
  bin: v.optional(v.union([v.picklist(['auto', 'none']), v.pipe(finite, v.gtValue(0))])),
  limit: v.optional(upTo(MOST_VALUES)),
  /** By the split's own values unless it names a measure. */
  sort: v.optional(v.object({ measure: v.optional(words), descending: v.boolean() })),
  /** In a pivot, it makes columns. */
  across: flag,
});

const shownSchema = v.object({ name: words, label: v.optional(words), format: v.optional(v.picklist(FORMAT_NAMES)) });

const list = <Item extends v.GenericSchema>(item: Item, most: number) => v.pipe(v.array(item), v.maxLength(most));

const zoneSchema = v.pipe(
  words,
  v.check((name) => !!findZone(name)),
);

export const viewSchema = v.object({
  /** Its path. */
  dataset: words,
  filters: list(filterSchema, 50),
  splits: list(splitSchema, MOST_SPLITS),
  measures: list(shownSchema, 20),
  /** The dimensions that have leaderboards. */
  pins: list(words, 12),
  /** The default is what suits the splits. */
  look: v.optional(v.picklist(LOOK_NAMES)),
  zone: v.optional(zoneSchema),
  compare: v.optional(v.picklist(COMPARISONS)),
  percent: v.optional(v.picklist(['total', 'parent'])),
  title: v.optional(words),
  source: v.optional(words),
  /** Of the fields that it uses and that cannot be inferred, for a workspace that lacks them. */
  definitions: v.optional(list(definitionSchema, 100)),
});

/** A value of a dimension, or the start of a bin. */
export type Key = v.InferOutput<typeof keySchema>;
export type Filter = v.InferOutput<typeof filterSchema>;
export type FilterOf<Kind extends Filter['kind']> = Extract<Filter, { kind: Kind }>;
export type TimeFilter = FilterOf<'fixed' | 'relative'>;
export type Split = v.InferOutput<typeof splitSchema>;
export type Shown = v.InferOutput<typeof shownSchema>;
export type View = v.InferOutput<typeof viewSchema>;
export type Look = (typeof LOOK_NAMES)[number];

export const isTimeFilter = (filter: Filter): filter is TimeFilter =>
  filter.kind === 'fixed' || filter.kind === 'relative';

export const blankView = (dataset: string): View => ({ dataset, filters: [], splits: [], measures: [], pins: [] });
